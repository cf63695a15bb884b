/** The entry point of both the worker thread and the scan worker thread. */
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { serveScanJobs } from './worker/scan-worker.ts'
import { serveRequests } from './worker/serve.ts'

if (workerData.scanPort) serveScanJobs(workerData.scanPort)
else serveRequests(parentPort as MessagePort, workerData)

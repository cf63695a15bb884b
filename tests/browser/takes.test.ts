// How the page shows takes and broken turns, on one host and in one browser. Each of these files also runs alone.
import './takes/answer.test.ts'
import './takes/paging.test.ts'
import './takes/path.test.ts'
import './takes/recovery.test.ts'
import './takes/removed.test.ts'

//! [`retake_files`] for the plugin. Structured values are serialized as JSON, with the types of `plugin/generated/files.ts`.

mod imports;

use imports::{
    CacheSource, DiskSource, FileSystemSource, ImportedDisk, SnapshotSink, WriterSource, parse_stat, to_json,
};
use retake_files::attribute::{Interval, attribute_edit};
use retake_files::plan::{Plan, plan_replay, plan_restore};
use retake_files::record::StoredEntry;
use retake_files::report::ReportRequest;
use retake_files::scan::{self, ScanError, TreeDiff, UnreadFiles};
use retake_files::selection::Operation;
use retake_files::tools::ToolCall;
use retake_files::unscanned::check_deferred_paths;
use retake_files::versions::{HistoryEntry, list_versions};
use serde_json::from_str;
use wasm_bindgen::prelude::*;

type JsResult<Value = String> = Result<Value, JsError>;

/// Takes `ToolCall`, and returns a `CallKind`.
#[wasm_bindgen(js_name = classifyCall)]
pub fn classify_call(call: &str) -> JsResult {
    Ok(to_json(&from_str::<ToolCall>(call)?.classify_call()))
}

/// Takes `Operation`, and returns a list of `RecordQuery`.
#[wasm_bindgen(js_name = selectRecords)]
pub fn select_records(operation: &str) -> JsResult {
    Ok(to_json(&from_str::<Operation>(operation)?.select_records()))
}

/// Takes `ReportRequest`, and returns a `Report`.
#[wasm_bindgen(js_name = writeReport)]
pub fn write_report(request: &str, logged: &str) -> JsResult {
    Ok(to_json(&from_str::<ReportRequest>(request)?.write_report(logged)))
}

/// Takes a list of `HistoryEntry`, and returns a list of `FileVersion`.
#[wasm_bindgen(js_name = listVersions)]
pub fn list_file_versions(entries: &str) -> JsResult {
    Ok(to_json(&list_versions(&from_str::<Vec<HistoryEntry>>(entries)?)))
}

/// Takes a list of `Change`, and returns a list of `Entry`.
#[wasm_bindgen(js_name = attributeEdit)]
pub fn attribute_file_tool_edit(file_system: &FileSystemSource, changes: &str, has_failed: bool) -> JsResult {
    Ok(to_json(&attribute_edit(file_system, from_str(changes)?, has_failed)))
}

/// Takes `DeferredCheckRequest`, and returns a list of `EntryUpdate`.
#[wasm_bindgen(js_name = checkDeferredPaths)]
pub fn check_deferred_directories(file_system: &FileSystemSource, request: &str) -> JsResult {
    Ok(to_json(&check_deferred_paths(&from_str(request)?, file_system)))
}

#[wasm_bindgen]
pub struct WorkspaceTree {
    workspace: scan::Workspace,
    unread: Vec<UnreadFiles>,
    diff: TreeDiff,
}

#[wasm_bindgen]
impl WorkspaceTree {
    /// Takes `ScanOptions`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> JsResult<WorkspaceTree> {
        Ok(Self { workspace: scan::Workspace::new(from_str(options)?), unread: Vec::new(), diff: TreeDiff::default() })
    }

    /// Returns the error, if any: `too-large`, `too-slow` or `unreadable`.
    #[wasm_bindgen(js_name = beginScan)]
    pub fn begin_scan(
        &mut self,
        file_system: &FileSystemSource,
        cache: &CacheSource,
        compare: bool,
        timeout: f64,
    ) -> Option<String> {
        self.diff = TreeDiff::default();
        let error =
            self.workspace.begin_scan(file_system, cache, compare, timeout).map(|unread| self.unread = unread).err()?;
        let name = match error {
            ScanError::TooLarge => "too-large",
            ScanError::TooSlow => "too-slow",
            ScanError::Unreadable => "unreadable",
        };
        Some(name.to_owned())
    }

    /// The total size of the files to read, with `overhead` bytes added for each.
    #[wasm_bindgen(js_name = getUnreadBytes)]
    pub fn get_unread_bytes(&self, overhead: f64) -> f64 {
        self.unread.iter().flat_map(|files| &files.sizes).map(|size| size + overhead).sum()
    }

    /// `[directory, names, sizes]` for the next directory with files to read.
    #[wasm_bindgen(js_name = takeUnreadFiles)]
    pub fn take_unread_files(&mut self) -> Option<String> {
        let UnreadFiles { directory, names, sizes } = self.unread.pop()?;
        Some(to_json(&(directory, names, sizes.iter().map(|size| *size as u32).collect::<Vec<_>>())))
    }

    #[wasm_bindgen(js_name = setDigest)]
    pub fn set_digest(&mut self, path: &str, stat: &[f64], hash: &str) {
        self.workspace.set_digest(path, parse_stat(stat).map(|stat| (stat, hash)));
    }

    /// `pending_edits` is a list of `[path, State]`.
    #[wasm_bindgen(js_name = finishScan)]
    pub fn finish_scan(&mut self, pending_edits: &str) -> JsResult<()> {
        self.diff = self.workspace.finish_scan(from_str(pending_edits)?);
        Ok(())
    }

    /// Takes `Interval`, and returns a list of `StepEntry`, for the latest scan.
    #[wasm_bindgen(js_name = attributeChanges)]
    pub fn attribute_changes(&self, interval: &str) -> JsResult {
        Ok(to_json(&from_str::<Interval>(interval)?.attribute_changes(&self.diff)))
    }

    #[wasm_bindgen(js_name = isScannedDirectory)]
    pub fn is_scanned_directory(&self, path: &str) -> bool {
        self.workspace.get_scanned_state(path).is_some_and(|state| state.is_directory())
    }

    #[wasm_bindgen(js_name = isExpectedState)]
    pub fn is_expected_state(&self, path: &str, state: &str) -> JsResult<bool> {
        Ok(self.workspace.is_expected_state(path, &from_str(state)?))
    }

    #[wasm_bindgen(js_name = addKnownWrite)]
    pub fn add_known_write(&mut self, path: &str, state: &str) -> JsResult<()> {
        self.workspace.add_known_write(path, from_str(state)?);
        Ok(())
    }

    /// Returns the list of every directory.
    #[wasm_bindgen(js_name = saveSnapshot)]
    pub fn save_snapshot(&mut self, sink: &SnapshotSink) -> String {
        to_json(&self.workspace.save_snapshot(&mut |directory, files| sink.save(directory, &to_json(&files))))
    }
}

#[wasm_bindgen]
pub struct RestorePlan {
    plan: Plan,
    replaced_entries: Vec<u64>,
}

#[wasm_bindgen]
impl RestorePlan {
    /// Takes a `PlanRequest`.
    #[wasm_bindgen(js_name = fromRequest)]
    pub fn from_request(request: &str, disk: &DiskSource, file_system: &FileSystemSource) -> JsResult<RestorePlan> {
        Ok(Self {
            plan: plan_restore(&from_str(request)?, &ImportedDisk(disk, file_system)),
            replaced_entries: Vec::new(),
        })
    }

    /// Takes the list of `StoredEntry` of an interrupted action.
    #[wasm_bindgen(js_name = fromInterruptedRecord)]
    pub fn from_interrupted_record(
        workspace: &str,
        entries: &str,
        disk: &DiskSource,
        file_system: &FileSystemSource,
    ) -> JsResult<RestorePlan> {
        let entries: Vec<StoredEntry> = from_str(entries)?;
        let (plan, replaced_entries) = plan_replay(workspace, &entries, &ImportedDisk(disk, file_system));
        Ok(Self { plan, replaced_entries })
    }

    /// Returns a `FilesInspection`.
    #[wasm_bindgen(js_name = getInspection)]
    pub fn get_inspection(&self) -> String {
        to_json(&self.plan.inspection)
    }

    /// Returns a list of `Entry`.
    #[wasm_bindgen(js_name = getEntries)]
    pub fn get_entries(&self) -> String {
        to_json(&self.plan.get_entries())
    }

    /// The numbers of the stored entries that this plan's entries replace.
    #[wasm_bindgen(js_name = getReplacedEntries)]
    pub fn get_replaced_entries(&self) -> String {
        to_json(&self.replaced_entries)
    }

    /// Returns an `Execution`.
    #[wasm_bindgen(js_name = executeWrites)]
    pub fn execute_writes(&self, mut writer: WriterSource) -> String {
        to_json(&self.plan.execute_writes(&mut writer))
    }
}

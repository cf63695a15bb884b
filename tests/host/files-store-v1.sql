-- Format 1 of the store of files, with one turn that changed one file. Stores like this exist, so it may not change.
CREATE TABLE packs (id INTEGER PRIMARY KEY AUTOINCREMENT, length INTEGER NOT NULL, zstd BLOB NOT NULL);
CREATE TABLE contents (
  hash BLOB PRIMARY KEY, pack INTEGER NOT NULL, start INTEGER NOT NULL, length INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE records (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL, time INTEGER NOT NULL
);
CREATE TABLE entries (number INTEGER PRIMARY KEY AUTOINCREMENT, record INTEGER NOT NULL, entry TEXT NOT NULL);
CREATE INDEX entries_by_record ON entries (record);
CREATE TABLE workspaces (
  path TEXT NOT NULL, conversation TEXT NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (path, conversation)
) WITHOUT ROWID;
CREATE TABLE folders (workspace TEXT NOT NULL, path TEXT NOT NULL, files TEXT NOT NULL, UNIQUE (workspace, path));
CREATE TABLE spans (
  id INTEGER PRIMARY KEY AUTOINCREMENT, host TEXT NOT NULL, pid INTEGER NOT NULL, record TEXT NOT NULL,
  path TEXT NOT NULL, began REAL NOT NULL, ended REAL
);
CREATE TABLE sweeps (time INTEGER NOT NULL);
PRAGMA user_version = 1;

INSERT INTO packs VALUES (1, 13, x'28b52ffd200d6900006265666f72650a61667465720a');
INSERT INTO contents VALUES (x'9160d4be34c8695bd172a76c7c7966587ea5a4d991ad22c87b2b91af54aa9ebb', 1, 0, 7);
INSERT INTO contents VALUES (x'7b9a72466d3960eb2aacccfc848939453490db0678bd4725def3f789b891c919', 1, 7, 6);
INSERT INTO records VALUES (1, 'turn 1 message-id', 'conversation', 1798911082696);
INSERT INTO entries VALUES (1, 1, '{"kind":"change","path":"/WORKSPACE/a.txt","before":{"kind":"file","hash":"9160d4be34c8695bd172a76c7c7966587ea5a4d991ad22c87b2b91af54aa9ebb","mode":420},"after":{"kind":"file","hash":"7b9a72466d3960eb2aacccfc848939453490db0678bd4725def3f789b891c919","mode":420},"by":"command"}');
INSERT INTO workspaces VALUES ('/WORKSPACE', 'conversation', 1798911082590);
INSERT INTO folders VALUES ('/WORKSPACE', '', '[["a.txt","7b9a72466d3960eb2aacccfc848939453490db0678bd4725def3f789b891c919","1798911082542.724 1798911082538.5576 6 10226021 33188"]]');

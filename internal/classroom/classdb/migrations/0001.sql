-- docs/instructors/hosting.md describes these tables. A released migration never changes.

CREATE TABLE instructor (
	id         INTEGER PRIMARY KEY CHECK (id = 1),
	token_hash TEXT NOT NULL
);

CREATE TABLE member (
	id         INTEGER PRIMARY KEY,
	key        TEXT NOT NULL UNIQUE,
	name       TEXT NOT NULL,
	token_hash TEXT NOT NULL UNIQUE
);

CREATE TABLE student (
	key    TEXT NOT NULL UNIQUE,
	member INTEGER NOT NULL REFERENCES member,
	id     TEXT NOT NULL,
	name   TEXT NOT NULL,
	email  TEXT NOT NULL,
	team   TEXT NOT NULL
);

CREATE TABLE competition (
	name   TEXT PRIMARY KEY,
	family TEXT NOT NULL,
	closed INTEGER NOT NULL DEFAULT 0,
	waived DATETIME
);

CREATE TABLE disqualification (
	competition TEXT NOT NULL REFERENCES competition,
	member      INTEGER NOT NULL REFERENCES member,
	reason      TEXT NOT NULL,
	PRIMARY KEY (competition, member)
);

CREATE TABLE submission (
	id          INTEGER PRIMARY KEY,
	competition TEXT NOT NULL REFERENCES competition,
	member      INTEGER NOT NULL REFERENCES member,
	version     INTEGER NOT NULL,
	agent       TEXT NOT NULL,
	language    TEXT NOT NULL,
	received    DATETIME NOT NULL,
	pending     INTEGER NOT NULL,
	problem     TEXT NOT NULL,
	accepted    INTEGER NOT NULL,
	verdict     TEXT NOT NULL,
	UNIQUE (competition, member, version)
);

CREATE TABLE blob (
	hash TEXT PRIMARY KEY,
	data BLOB NOT NULL
);

CREATE TABLE file (
	submission INTEGER NOT NULL REFERENCES submission,
	path       TEXT NOT NULL,
	hash       TEXT NOT NULL REFERENCES blob,
	PRIMARY KEY (submission, path)
) WITHOUT ROWID;

CREATE TABLE round (
	competition TEXT NOT NULL REFERENCES competition,
	number      INTEGER NOT NULL,
	kind        TEXT NOT NULL,
	state       TEXT NOT NULL,
	problem     TEXT NOT NULL,
	started     DATETIME NOT NULL,
	ended       DATETIME,
	seed        TEXT NOT NULL,
	plan        TEXT NOT NULL,
	result      TEXT NOT NULL,
	PRIMARY KEY (competition, number)
);

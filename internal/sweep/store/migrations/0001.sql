-- docs/researchers/database.md describes these tables. A released migration never changes.

CREATE TABLE run (
	id      INTEGER PRIMARY KEY,
	started TEXT NOT NULL,
	version TEXT NOT NULL,
	build   TEXT NOT NULL,
	source  TEXT NOT NULL
);

CREATE TABLE experiment (
	id      INTEGER PRIMARY KEY CHECK (id = 1),
	title   TEXT NOT NULL,
	file    TEXT NOT NULL,
	source  TEXT NOT NULL,
	family  TEXT NOT NULL,
	command TEXT NOT NULL,
	seed    TEXT NOT NULL,
	axes    TEXT NOT NULL,
	inputs  TEXT NOT NULL,
	digest  TEXT NOT NULL,
	shard   INTEGER NOT NULL,
	shards  INTEGER NOT NULL
);

CREATE TABLE point (
	id      INTEGER PRIMARY KEY,
	sweep   TEXT NOT NULL,
	repeats INTEGER NOT NULL,
	facts   TEXT NOT NULL
);

CREATE TABLE lane (
	id       INTEGER PRIMARY KEY,
	key      BLOB NOT NULL UNIQUE,
	settings TEXT NOT NULL,
	labels   TEXT NOT NULL,
	entrants TEXT NOT NULL
);

CREATE TABLE point_lane (
	point    INTEGER NOT NULL REFERENCES point,
	position INTEGER NOT NULL,
	lane     INTEGER NOT NULL REFERENCES lane,
	PRIMARY KEY (point, position)
) WITHOUT ROWID;

CREATE TABLE job (
	lane   INTEGER NOT NULL REFERENCES lane,
	repeat INTEGER NOT NULL,
	run    INTEGER NOT NULL REFERENCES run,
	record TEXT NOT NULL,
	PRIMARY KEY (lane, repeat)
) WITHOUT ROWID;

CREATE TABLE failure (
	lane    INTEGER NOT NULL REFERENCES lane,
	repeat  INTEGER NOT NULL,
	message TEXT NOT NULL,
	PRIMARY KEY (lane, repeat)
);

CREATE TABLE blob (
	hash TEXT NOT NULL,
	part INTEGER NOT NULL,
	data BLOB NOT NULL,
	PRIMARY KEY (hash, part)
);

CREATE TABLE input (
	name       TEXT NOT NULL,
	path       TEXT NOT NULL,
	hash       TEXT NOT NULL,
	executable INTEGER NOT NULL,
	PRIMARY KEY (name, path, hash)
);

CREATE TABLE kept (
	lane   INTEGER NOT NULL REFERENCES lane,
	repeat INTEGER NOT NULL,
	name   TEXT NOT NULL,
	hash   TEXT NOT NULL,
	PRIMARY KEY (lane, repeat, name)
) WITHOUT ROWID;

CREATE TABLE checkpoint (
	lane   INTEGER NOT NULL REFERENCES lane,
	repeat INTEGER NOT NULL,
	part   INTEGER NOT NULL,
	data   BLOB NOT NULL,
	PRIMARY KEY (lane, repeat, part)
);

CREATE VIEW result AS
SELECT point.id AS point, point.sweep, point_lane.position, lane.id AS lane, lane.labels, job.repeat, job.record
FROM point
JOIN point_lane ON point_lane.point = point.id
JOIN lane ON lane.id = point_lane.lane
JOIN job ON job.lane = lane.id AND job.repeat < point.repeats;

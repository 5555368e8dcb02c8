-- Students get numbers and tokens of their own, teams belong to competitions, and rounds keep their teams.

PRAGMA defer_foreign_keys = on;

CREATE TEMP TABLE old_member AS SELECT * FROM member;
CREATE TEMP TABLE old_student AS SELECT rowid AS number, *, 0 AS dropped FROM student;
DROP TABLE student;
DROP TABLE member;

-- Format 1 kept only the member of a student who was dropped. They return to its token and work.
INSERT INTO old_student
SELECT (SELECT coalesce(max(number), 0) FROM old_student) + id, substr(key, 9), id,
	iif(instr(key, '@') OR instr(substr(key, 9), ' ') OR substr(key, 9) = lower(name), '', substr(key, 9)), name, iif(instr(key, '@'), substr(key, 9), ''), '', 1
FROM old_member
WHERE key LIKE 'student %' AND substr(key, 9) NOT IN (SELECT key FROM old_student);

CREATE TABLE student (
	number     INTEGER PRIMARY KEY,
	id         TEXT NOT NULL,
	name       TEXT NOT NULL,
	email      TEXT NOT NULL,
	ids        TEXT NOT NULL,
	names      TEXT NOT NULL,
	token_hash TEXT NOT NULL,
	dropped    INTEGER NOT NULL
);

CREATE TABLE member (
	id         INTEGER PRIMARY KEY,
	students   TEXT NOT NULL,
	token_hash TEXT NOT NULL
);

CREATE TABLE lineup (
	competition TEXT PRIMARY KEY,
	own         INTEGER NOT NULL,
	teams       TEXT NOT NULL
);

ALTER TABLE submission ADD COLUMN copy_of INTEGER NOT NULL DEFAULT 0;
ALTER TABLE submission ADD COLUMN without_students TEXT NOT NULL DEFAULT 'null';

CREATE INDEX temp.by_member ON old_student (member);
CREATE INDEX temp.by_key ON old_student (key);

-- The token of a member with one student becomes that student's own. A team's stays shared.
INSERT INTO student
SELECT s.number, s.id, s.name, s.email, '[]', json_array(s.name), iif((SELECT count(*) FROM old_student WHERE member = m.id) = 1, m.token_hash, ''), s.dropped
FROM old_student s JOIN old_member m ON m.id = s.member;

-- What a student handed in alone, before joining a team, is theirs again.
INSERT INTO member
SELECT m.id, (SELECT json_group_array(number ORDER BY number) FROM old_student WHERE member = m.id OR key = substr(m.key, 9) AND m.key LIKE 'student %'),
	iif((SELECT count(*) FROM old_student WHERE member = m.id) > 1, m.token_hash, '')
FROM old_member m;

INSERT INTO lineup
SELECT name, 0, (
	SELECT json_group_array(json_object('member', id, 'name', iif(key LIKE 'team %', name, '')) ORDER BY id)
	FROM old_member WHERE id IN (SELECT member FROM old_student))
FROM (SELECT name FROM competition UNION SELECT '');

-- Format 1 graded every round by the present roster, so that is what the rounds keep.
UPDATE round SET plan = json_set(plan, '$.teams', json((
	SELECT json_group_array(json_object('member', m.id, 'name', m.name, 'students', json((
		SELECT json_group_array(json_object('number', s.number, 'id', s.id, 'name', s.name, 'email', s.email, 'team', s.team) ORDER BY s.number)
		FROM old_student s WHERE s.member = m.id AND NOT s.dropped)), 'without', json((
		SELECT json_group_array(s.number) FROM old_student s
		WHERE s.number IN (SELECT value FROM member, json_each(member.students) WHERE member.id = m.id) AND (s.member != m.id OR s.dropped)))) ORDER BY m.id)
	FROM old_member m)))
WHERE number > 0;

DROP TABLE old_member;
DROP TABLE old_student;

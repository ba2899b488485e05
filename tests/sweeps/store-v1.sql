PRAGMA application_id = 1163416407;
PRAGMA user_version = 1;
CREATE TABLE results (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE refusals (key TEXT, seconds REAL, gigabytes REAL, reason TEXT NOT NULL, PRIMARY KEY (key, seconds, gigabytes));
INSERT INTO results VALUES ('small', '{"half": "1/2"}');
INSERT INTO refusals VALUES ('large', 300.0, 4.0, 'too slow');

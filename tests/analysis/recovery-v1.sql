PRAGMA application_id = 1163416407;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE refusals (key TEXT, seconds REAL, gigabytes REAL, reason TEXT NOT NULL, PRIMARY KEY (key, seconds, gigabytes));
CREATE TABLE results (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "results" VALUES('["recovery, version 1", "a60853a256e9d0a54715ab9638c715cc7f40aa846742448c69d2b2282905a197", [["bic", "1", "0", "climb", "lot", null], ["k2", "1", "0", "climb", "lot", null]], 500, null, "6", "0"]','[{"outcomes": [[[], []]], "hits": [6]}]');
INSERT INTO "results" VALUES('["recovery, version 1", "a60853a256e9d0a54715ab9638c715cc7f40aa846742448c69d2b2282905a197", [["bic", "1", "0", "climb", "lot", null], ["k2", "1", "0", "climb", "lot", null]], 2, null, "6", "0"]','[{"outcomes": [[[6, 15]], [[4, 15]], [[4, 6]], [[]], [[6]], [[15]], [[4, 6, 15]]], "chances": ["16397/31250", "837/12500", "837/12500", "837/12500", "1539/12500", "1209/12500", "3411/62500"]}, {"outcomes": [[[6, 15]], [[4, 15]], [[4, 6]], [[]], [[6]], [[15]], [[4, 6, 15]]], "chances": ["16397/31250", "837/12500", "837/12500", "837/12500", "1539/12500", "1209/12500", "3411/62500"]}]');
COMMIT;

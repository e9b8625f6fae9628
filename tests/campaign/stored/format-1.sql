PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE campaigns (
        id TEXT PRIMARY KEY,
        settings TEXT NOT NULL,
        head INTEGER NOT NULL,
        waiting TEXT,
        revision INTEGER NOT NULL,
        last_request TEXT NOT NULL,
        changed_at INTEGER NOT NULL
    );
INSERT INTO "campaigns" VALUES('0123456789ab','{"name":"The Old Mill","real_dice":true,"asks":true}',4,'{"action":{"kind":"rule","rule":"gnaw","arguments":{"rat":"2","victim":"1"}},"title":"gnaw: rat #2; Brannoc","story":[],"wanted":{"rule":"gnaw: rat #2; Brannoc","label":"Bite","dice":"1d6","sides":6,"thrown":[]},"tape":[],"earlier_stops":[]}',8,'0',1798235818);
CREATE TABLE records (
        campaign TEXT NOT NULL,
        id INTEGER NOT NULL,
        step INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (campaign, id, step),
        FOREIGN KEY (campaign, step) REFERENCES steps ON DELETE CASCADE
    );
INSERT INTO "records" VALUES('0123456789ab',1,2,'{"id":1,"of_class":"Creature","name":"Brannoc","fields":{"hp":8,"damage":{"dice":"1d4"},"mood":"bold","holders":[],"rival":null},"number":null,"kind":"creature","side":"party","owner":null,"note":""}');
INSERT INTO "records" VALUES('0123456789ab',2,2,'{"id":2,"of_class":"Creature","name":"rat","fields":{"hp":8,"damage":{"dice":"1d4"},"mood":"bold","holders":[],"rival":null},"number":2,"kind":"creature","side":"foes","owner":null,"note":""}');
INSERT INTO "records" VALUES('0123456789ab',3,2,'{"id":3,"of_class":"Wonder","name":"Telesonic Rod","fields":{"sides":6,"best_sides":6,"broken":false},"number":null,"kind":"wonder","side":"aside","owner":1,"note":"Hums near water."}');
INSERT INTO "records" VALUES('0123456789ab',1,3,'{"id":1,"of_class":"Creature","name":"Brannoc","fields":{"hp":5,"damage":{"dice":"1d4"},"mood":"bold","holders":[{"record":2}],"rival":null},"number":null,"kind":"creature","side":"party","owner":null,"note":""}');
INSERT INTO "records" VALUES('0123456789ab',0,4,'{"id":0,"of_class":"Scene","name":"the referee","fields":{},"number":null,"kind":"","side":"aside","owner":null,"note":""}');
CREATE TABLE steps (
        campaign TEXT NOT NULL REFERENCES campaigns ON DELETE CASCADE,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,
        setup TEXT NOT NULL,
        present TEXT NOT NULL,
        PRIMARY KEY (campaign, number)
    );
INSERT INTO "steps" VALUES('0123456789ab',1,'{"title":"The campaign begins, with mill","outcome":"","story":[],"changes":[],"notes":[],"action":null}','{"books":["mill"],"rulings":{"bite":"1d6"},"rounds":null}','[]');
INSERT INTO "steps" VALUES('0123456789ab',2,'{"title":"Now in the party: Brannoc","outcome":"","story":[],"changes":[],"notes":[],"action":null}','{"books":["mill"],"rulings":{"bite":"1d6"},"rounds":null}','[1,2,3]');
INSERT INTO "steps" VALUES('0123456789ab',3,'{"title":"gnaw: rat #2; Brannoc","outcome":"","story":[["Rat #2 gnaws Brannoc for d6 [",{"text":"3","style":"bold"},"]."]],"changes":["Brannoc: hp 8 → 5, holders none → rat #2"],"notes":["Rulings: bite=1d6"],"action":{"kind":"rule","rule":"gnaw","arguments":{"rat":"2","victim":"1"}}}','{"books":["mill"],"rulings":{"bite":"1d6"},"rounds":null}','[1,2,3]');
INSERT INTO "steps" VALUES('0123456789ab',4,'{"title":"A fight begins","outcome":"","story":[],"changes":[],"notes":[],"action":null}','{"books":["mill"],"rulings":{"bite":"1d6"},"rounds":0}','[1,2,3,0]');
INSERT INTO "steps" VALUES('0123456789ab',5,'{"title":"A note","outcome":"","story":[["The wheel turns."]],"changes":[],"notes":[],"action":null}','{"books":["mill"],"rulings":{"bite":"1d6"},"rounds":0}','[1,2,3,0]');
CREATE INDEX records_by_step ON records (campaign, step);
COMMIT;

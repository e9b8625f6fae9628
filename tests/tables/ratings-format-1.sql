BEGIN TRANSACTION;
CREATE TABLE verdicts (
    subject TEXT NOT NULL,
    result TEXT NOT NULL,
    parts TEXT NOT NULL,
    clunker INTEGER NOT NULL,
    PRIMARY KEY (subject, result)
);
INSERT INTO "verdicts" VALUES('wonders/technological wonder','Dynoelemental Examination Disk','["Dyno-", "Elemental", "Examination", "Disk"]',1);
INSERT INTO "verdicts" VALUES('wonders/technological wonder','Thermoprobabilistic Reflection Projector','["Thermo-", "Probabilistic", "Reflection", "Projector"]',0);
INSERT INTO "verdicts" VALUES('wonders/technological wonder','Holographic Regeneration Blade','["Holo-", "Graphic", "Regeneration", "Blade"]',0);
INSERT INTO "verdicts" VALUES('wonders/technological wonder','Omnipolarized Abjuration Rover','["Omni-", "Polarized", "Abjuration", "Rover"]',0);
COMMIT;
PRAGMA user_version = 1;

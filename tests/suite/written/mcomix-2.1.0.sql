-- The library.db that MComix 2.1.0 made while a book was read up to page 5. BOOKS stands for its folder.
BEGIN TRANSACTION;
CREATE TABLE book (
            id integer primary key,
            name text,
            path text unique,
            pages integer,
            format integer,
            size integer,
            added datetime default current_timestamp);
INSERT INTO "book" VALUES(1,'two.cbz','BOOKS/two.cbz',9,0,2977,'2020-01-04 14:26:43');
CREATE TABLE collection (
            id integer primary key,
            name text unique,
            supercollection integer);
INSERT INTO "collection" VALUES(-2,'Recent',NULL);
CREATE TABLE contain (
            collection integer not null,
            book integer not null,
            primary key (collection, book));
INSERT INTO "contain" VALUES(-2,1);
CREATE TABLE info (
            key text primary key,
            value text);
INSERT INTO "info" VALUES('version','6');
CREATE TABLE recent (
            book integer primary key,
            page integer,
            time_set datetime);
INSERT INTO "recent" VALUES(1,5,'2020-01-04 14:26:43.457070');
CREATE TABLE watchlist (
            path text primary key,
            collection integer references collection (id) on delete set null,
            recursive boolean not null);
COMMIT;

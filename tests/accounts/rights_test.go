package accounts

import (
	"fmt"
	"strings"
	"testing"
)

func TestNoStatementReachesATableWithoutARight(t *testing.T) {
	g := start(t)
	g.Exec("CREATE VIEW secret_view AS SELECT * FROM secret")
	user := login(t, g, "ALL ON `open`", "ALL ON mine")
	for _, statement := range []string{
		"SELECT * FROM %s", "TABLE %s", "SELECT COUNT(*) FROM %s AS OF NOW()", "EXPLAIN SELECT * FROM %s", "EXPLAIN ANALYZE SELECT * FROM %s",
		"SELECT (SELECT MAX(id) FROM %s)", "SELECT * FROM `open` JOIN %s USING (id)", "SELECT id FROM `open` UNION SELECT id FROM %s",
		"WITH %s AS (SELECT * FROM %[1]s) SELECT * FROM %[1]s", "WITH %s AS (SELECT 1) SELECT * FROM (SELECT 1) x, " + g.Database + ".%[1]s_other",
		"SET @x = (SELECT MAX(id) FROM %s)", "INSERT INTO `open` SELECT id + 1, name FROM %s", "CREATE TABLE mine (PRIMARY KEY (id)) AS SELECT * FROM %s",
		"CREATE TABLE mine LIKE %s", "CREATE VIEW mine AS SELECT * FROM %s", "CREATE TABLE mine (k BINARY(4) PRIMARY KEY) COMMENT 'hbase: table=%s'",
		"UPDATE `open` SET note = (SELECT MAX(name) FROM %s)", "DELETE FROM `open` WHERE id IN (SELECT id FROM %s)",
		"INSERT INTO %s (id) VALUES (7)", "REPLACE INTO %s (id) VALUES (7)", "UPDATE %s SET name = ''", "DELETE FROM %s", "TRUNCATE %s",
		"ALTER TABLE %s ADD c INT", "DROP TABLE %s", "RENAME TABLE %s TO mine", "LOAD DATA LOCAL INFILE 'f' INTO TABLE %s",
		"DESCRIBE %s", "SHOW CREATE TABLE %s", "SHOW FULL COLUMNS FROM %s", "SHOW INDEX FROM %s", "LOCK TABLES %s READ",
		"SELECT * FROM hbase_cells('%s')", "CALL hsqld_infer('%s')", "CALL hsqld_refresh('%s')",
	} {
		for _, name := range []string{"secret", "SECRET", "secret_view", "absent"} {
			user.Fails(fmt.Sprintf(statement, name), "1142")
		}
	}
	user.Fails("DROP VIEW secret_view", "1142")
	user.Fails("DROP DATABASE "+g.Database, "1044")
	user.Fails("CREATE DATABASE more", "1044")
	g.Expect("SELECT * FROM secret_view", "1|Ada|900")
}

func TestEachWriteNeedsItsOwnRight(t *testing.T) {
	g := start(t)
	const all = "SELECT, INSERT, UPDATE, DELETE, ALTER, DROP"
	name := newUser(t, g, "CREATE ON secret")
	user := g.Connect(t, name, password)
	for _, c := range []struct{ statement, rights string }{
		{"SELECT * FROM secret", "SELECT"},
		{"INSERT INTO secret (id) VALUES (2)", "INSERT"},
		{"REPLACE INTO secret (id) VALUES (2)", "INSERT, DELETE"},
		{"INSERT INTO secret (id) VALUES (2) ON DUPLICATE KEY UPDATE salary = 1", "INSERT, UPDATE, SELECT"},
		{"INSERT INTO secret (id) WITH secret AS (SELECT * FROM secret) SELECT id + 9 FROM secret", "INSERT, SELECT"},
		{"UPDATE secret SET salary = 2 WHERE name = 'Ada'", "UPDATE, SELECT"},
		{"DELETE FROM secret WHERE salary = 2", "DELETE, SELECT"},
		{"ALTER TABLE secret ADD c INT", "ALTER"},
		{"TRUNCATE secret", "DROP"},
		{"DROP TABLE secret", "DROP"},
	} {
		for right := range strings.SplitSeq(c.rights, ",") {
			g.Exec("GRANT " + all + " ON secret TO " + name)
			g.Exec("REVOKE " + right + " ON secret FROM " + name)
			user.Fails(c.statement, "1142")
		}
		g.Exec("REVOKE " + all + " ON secret FROM " + name)
		g.Exec("GRANT " + c.rights + " ON secret TO " + name)
		user.Exec(c.statement)
	}
}

func TestListingsAndHintsShowOnlyWhatIsGranted(t *testing.T) {
	g := start(t)
	g.Exec("CREATE DATABASE secret_db")
	g.Exec("CREATE VIEW secret_view AS SELECT * FROM secret")
	g.Exec("CREATE VIEW people AS SELECT id, name FROM secret")
	user := login(t, g, "SELECT ON `open`", "SELECT ON people")
	user.Expect("SHOW DATABASES", "information_schema", g.Database)
	user.Expect("SHOW TABLES", "open", "people")
	user.Exec("USE information_schema")
	user.Expect("SELECT table_name, column_name FROM columns WHERE table_schema <> DATABASE() ORDER BY 1, 2",
		"open|id", "open|note", "people|id", "people|name")
	listings := []string{"SHOW TABLE STATUS FROM " + g.Database, "SHOW FULL TABLES FROM " + g.Database}
	for _, table := range user.Rows("SHOW TABLES") {
		listings = append(listings, "SELECT * FROM `"+table+"`")
	}
	for _, listing := range listings {
		if text := user.Text(listing); strings.Contains(text, "secret") || strings.Contains(text, "salary") || strings.Contains(text, "'root'") {
			t.Errorf("%s shows too much:\n%s", listing, text)
		}
	}
	for _, database := range []string{"secret_db", "absent", "mysql", "hsqld"} {
		user.Fails("USE "+database, "1044")
		user.Fails("SHOW TABLES FROM "+database, "1044")
	}
	g.Exec("GRANT SELECT, CREATE ON secrets TO " + user.Text("SELECT SUBSTRING_INDEX(USER(), '@', 1)"))
	user.Fails("SELECT * FROM "+g.Database+".secrets", "1146", "closest is `open`")
}

func TestNobodyReadsTheCatalog(t *testing.T) {
	g := start(t)
	newUser(t, g)
	for _, statement := range []string{
		"SELECT * FROM hsqld.catalog", "SELECT * FROM HSQLD.catalog", "SELECT * FROM mysql.user", "SELECT * FROM hbase_cells('hsqld:catalog')",
		"CALL hsqld_infer('hsqld:catalog')", "CREATE TABLE c (k VARBINARY(99) PRIMARY KEY) COMMENT 'hbase: table=hsqld:catalog'",
		"DROP TABLE hsqld.catalog", "DROP DATABASE hsqld",
	} {
		g.Fails(statement)
	}
	g.Expect("SHOW DATABASES", "default", "information_schema", g.Database)
}

func TestCaseMatters(t *testing.T) {
	g := start(t)
	g.Create("users", []string{"d"}).Put("lower", "d:v", "x")
	g.Create("USERS", []string{"d"}).Put("upper", "d:v", "x")
	for _, database := range []string{"ns", "NS", "Only"} {
		g.Exec("CREATE DATABASE " + database)
		g.Exec("CREATE TABLE " + database + ".t (id INT PRIMARY KEY)")
	}
	user := login(t, g, "ALL ON users", "ALL ON ns.*", "ALL ON `only`.*", "ALL ON SECRET")
	user.Expect("SELECT row_key FROM users", "lower")
	user.Expect("SELECT COUNT(*) FROM ns.t", "0")
	for _, statement := range []string{
		"SELECT * FROM USERS", "DELETE FROM USERS", "SELECT * FROM hbase_cells('USERS')", "SELECT * FROM SECRET", "INSERT INTO SECRET (id) VALUES (5)",
		"TRUNCATE SECRET", "ALTER TABLE SECRET ADD c INT", "CALL hsqld_refresh('SECRET')", "CREATE TABLE SECRET LIKE SECRET",
		"CALL hsqld_infer('only.t')", "SELECT * FROM hbase_cells('only.t')",
	} {
		user.Fails(statement, "1142")
	}
	for _, statement := range []string{"SELECT * FROM NS.t", "USE NS", "SELECT * FROM `only`.t", "CREATE TABLE `only`.u (id INT PRIMARY KEY)"} {
		user.Fails(statement, "1044")
	}
	user.Expect("SHOW TABLES", "users")
}

func TestANewNameHidesNobodyElsesTable(t *testing.T) {
	g := start(t)
	g.Create("theirs", []string{"d"}).Put("k", "d:v", "x")
	g.Create("mine", []string{"d"}).Put("k", "d:v", "x")
	g.Create("Casey", []string{"d"})
	const overMine = " (k VARBINARY(9) PRIMARY KEY) COMMENT 'hbase: table=mine'"
	user := login(t, g, "CREATE, CREATE VIEW ON *", "ALL ON mine", "ALL ON alias")
	user.Exec("CREATE TABLE alias" + overMine)
	for _, statement := range []string{
		"CREATE TABLE theirs" + overMine, "CREATE TABLE THEIRS" + overMine, "RENAME TABLE alias TO theirs", "ALTER TABLE alias RENAME TO theirs",
		"CREATE VIEW casey AS SELECT 1", "CREATE TABLE SECRET (id INT PRIMARY KEY)", "ALTER TABLE alias COMMENT 'hbase: table=theirs'",
	} {
		user.Fails(statement, "1142")
	}
	user.Exec("CREATE TABLE mine" + overMine)
}

func TestAMappingOpensOnlyItsColumns(t *testing.T) {
	g := start(t)
	staff := g.Create("staff", []string{"d"})
	staff.Put("k", "d:name", "Ada")
	staff.Put("k", "d:pay", "900")
	for _, name := range []string{"names_only", "staff"} {
		g.Exec("CREATE TABLE " + name + " (k VARCHAR(9) PRIMARY KEY, `d:name` TEXT) COMMENT 'hbase: table=staff'")
		user := login(t, g, "SELECT, ALTER ON "+name)
		user.Expect("SELECT * FROM "+name, "k|Ada")
		user.Fails("SELECT `d:pay` FROM "+name, "1054")
		user.Fails("SELECT * FROM hbase_cells('"+name+"')", "1142")
		user.Fails("CALL hsqld_infer('"+name+"')", "1142")
		user.Fails("ALTER TABLE "+name+" ADD `d:pay` TEXT", "1142")
	}
}

func TestViews(t *testing.T) {
	g := start(t)
	g.Create("raw", []string{"d"}).Put("k", "d:hidden", "x")
	g.Exec("CREATE VIEW people AS SELECT id, name FROM secret")
	g.Exec("CREATE VIEW stale AS SELECT row_key FROM raw")
	g.Exec("CREATE SQL SECURITY INVOKER VIEW own_rights AS SELECT name FROM secret")
	reader := login(t, g, "SELECT ON people", "SELECT ON own_rights", "SELECT ON stale", "ALL ON mine")
	reader.Expect("SELECT * FROM people", "1|Ada")
	reader.Fails("SELECT * FROM people, secret", "1142")
	reader.Fails("SELECT (SELECT salary FROM secret) FROM people", "1142")
	reader.Fails("SELECT * FROM own_rights", "1142")
	reader.Fails("SHOW CREATE VIEW people", "SHOW VIEW")
	reader.Fails("EXPLAIN SELECT * FROM people", "SHOW VIEW")
	reader.Fails("CREATE DEFINER = root VIEW mine AS SELECT 1", "1227")
	reader.Fails("CREATE OR REPLACE VIEW people AS SELECT 1", "1142")
	reader.Fails("UPDATE people SET name = 'x'")
	reader.Fails("DELETE FROM people")
	if _, err := reader.Try("SELECT `d:hiddn` FROM stale"); err == nil || strings.Contains(err.Error(), "hidden") {
		t.Errorf("a hint looks behind a view: %v", err)
	}
	reader.Exec("CREATE VIEW mine AS SELECT * FROM hbase_cells('secret')")
	reader.Fails("SELECT * FROM mine", "1142")

	// A view is worth what its definer's rights are now.
	name := newUser(t, g, "SELECT ON secret", "ALL ON pay")
	author := g.Connect(t, name, password)
	author.Exec("CREATE DEFINER = CURRENT_USER VIEW pay AS SELECT salary FROM secret")
	author.Expect("SELECT * FROM pay", "900")
	g.Exec("REVOKE SELECT ON secret FROM " + name)
	author.Fails("SELECT * FROM pay", "1142")
	g.Fails("SELECT * FROM pay", "1142")
	g.Exec("DROP USER " + name)
	g.Fails("SELECT * FROM pay", "1449")
	g.Exec("DROP VIEW pay")

	g.Holds("SHOW CREATE VIEW own_rights", "SQL SECURITY INVOKER")
	g.Exec("CREATE VIEW renamed (a) AS SELECT id FROM secret")
	g.Holds("SHOW CREATE VIEW renamed", "CREATE VIEW `renamed` (a) AS SELECT id FROM secret")
}

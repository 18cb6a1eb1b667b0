package dialect_test

import "testing"

func TestGroupConcatTellsOfACut(t *testing.T) {
	s := newSession(t)
	s.run("SET group_concat_max_len = 10")
	s.want("SELECT GROUP_CONCAT(s ORDER BY id) FROM t", "a_b,axb,5%")
	s.want("SHOW WARNINGS", "")
	s.run("SET group_concat_max_len = 6")
	s.want("SELECT GROUP_CONCAT('éé') FROM t", "éé,")
	s.want("SHOW WARNINGS", "Warning,1260,Row 2 was cut by GROUP_CONCAT()")
	s.run("CREATE VIEW w AS SELECT GROUP_CONCAT(s ORDER BY id) g FROM t")
	s.want("SELECT g FROM w", "a_b,ax")

	s.run("CREATE TABLE o (s VARCHAR(20) PRIMARY KEY)")
	s.run("INSERT INTO o SELECT GROUP_CONCAT(id ORDER BY id) FROM t")
	for _, write := range []string{
		"INSERT INTO o SELECT GROUP_CONCAT(s) FROM t",
		"INSERT INTO o SELECT g FROM (SELECT GROUP_CONCAT(s) g FROM t) x",
		"INSERT INTO o VALUES ((SELECT GROUP_CONCAT(s) FROM t))",
		"INSERT INTO o SELECT g FROM w",
		"UPDATE o SET s = (SELECT GROUP_CONCAT(s) FROM t)",
		"DELETE FROM o WHERE s <> (SELECT GROUP_CONCAT(s) FROM t)",
	} {
		s.wantError(write, "was cut by GROUP_CONCAT()")
	}
	s.want("SELECT s FROM o", "1,2,3")
}

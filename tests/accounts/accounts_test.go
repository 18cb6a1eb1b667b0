// Package accounts tests logins and rights as ordinary users meet them, on two gateways that share a cluster.
package accounts

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/hsqld/hsqld/engine"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

const password = "open-sesame"

// another starts a second gateway on the same cluster and database.
func another(t *testing.T, g *gateway.Gateway) *gateway.Gateway {
	return gateway.StartWith(t, g.Site, g.Database, g.Site.Client(), engine.Options{CacheBytes: gateway.CacheBytes})
}

// newUser makes an account with grants such as "SELECT ON t", and returns its name.
func newUser(t *testing.T, g *gateway.Gateway, grants ...string) string {
	name := fixture.Unique("u")
	g.Exec(fmt.Sprintf("CREATE USER %s IDENTIFIED BY '%s'", name, password))
	t.Cleanup(func() { g.Exec("DROP USER IF EXISTS " + name) })
	for _, grant := range grants {
		g.Exec("GRANT " + grant + " TO " + name)
	}
	return name
}

func login(t *testing.T, g *gateway.Gateway, grants ...string) *gateway.Session {
	return g.Connect(t, newUser(t, g, grants...), password)
}

// start runs a gateway in memory with the tables open and secret.
func start(t *testing.T) *gateway.Gateway {
	g := gateway.Start(t, fixture.Memory(t))
	g.Exec("CREATE TABLE `open` (id INT PRIMARY KEY, note TEXT)")
	g.Exec("CREATE TABLE secret (id INT PRIMARY KEY, name TEXT, salary INT)")
	g.Exec("INSERT INTO `open` VALUES (1, 'hello')")
	g.Exec("INSERT INTO secret VALUES (1, 'Ada', 900)")
	return g
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestChangesReachOpenSessionsOnOtherGateways(t *testing.T) {
	gateway.Each(t, func(t *testing.T, a *gateway.Gateway) {
		a.Create("t", []string{"d"}).Put("k", "d:v", "x")
		b := another(t, a)
		revoked, dropped, changed := newUser(t, a, "SELECT ON t"), newUser(t, a, "SELECT ON t"), newUser(t, a, "SELECT ON t")
		session, orphan := b.Connect(t, revoked, password), b.Connect(t, dropped, password)
		prepared, err := session.Conn.PrepareContext(t.Context(), "SELECT COUNT(*) FROM t WHERE row_key > ?")
		if err != nil {
			t.Fatal(err)
		}
		defer prepared.Close()
		session.Exec("PREPARE named FROM 'SELECT COUNT(*) FROM t'")
		for range 3 { // enough to fill the cache
			session.Expect("EXECUTE named", "1")
		}

		a.Exec("REVOKE SELECT ON t FROM " + revoked)
		a.Exec("DROP USER " + dropped)
		a.Exec("CREATE USER " + dropped + " IDENTIFIED BY 'someone else'")
		a.Exec("GRANT SELECT ON t TO " + dropped)
		a.Exec("SET PASSWORD FOR " + changed + " = 'new'")
		time.Sleep(time.Second)

		wantError(t, prepared.QueryRow("").Scan(new(int)), "1142")
		session.Fails("EXECUTE named", "1142")
		session.Fails("SELECT COUNT(*) FROM t", "1142")
		orphan.Fails("SELECT 1", "1045")
		wantError(t, b.Open(t, changed, password).Ping(), "1045")
		b.Connect(t, changed, "new").Expect("SELECT COUNT(*) FROM t", "1")
	})
}

func TestAccountStatements(t *testing.T) {
	g := start(t)
	g.Exec("CREATE USER ann@localhost IDENTIFIED BY 'a', 'far'@'192.0.2.0/24' IDENTIFIED BY 'f'")
	g.Exec("CREATE USER IF NOT EXISTS ann IDENTIFIED BY 'ignored'")
	g.Exec("GRANT INSERT, SELECT ON `open` TO ann WITH GRANT OPTION")
	g.Exec("GRANT ALL ON other.* TO 'ann'@'localhost'")
	g.Exec("FLUSH PRIVILEGES")
	wantError(t, g.Open(t, "far", "f").Ping(), "1045")

	ann := g.Connect(t, "ann", "a")
	ann.Expect("SHOW GRANTS", "GRANT USAGE ON *.* TO `ann`@`localhost`",
		"GRANT SELECT, INSERT ON `"+g.Database+"`.`open` TO `ann`@`localhost` WITH GRANT OPTION",
		"GRANT ALL PRIVILEGES ON `other`.* TO `ann`@`localhost`")
	ann.Expect("SELECT DISTINCT grantee, privilege_type FROM information_schema.table_privileges", "'ann'@'localhost'|SELECT", "'ann'@'localhost'|INSERT")
	ann.Expect("SELECT grantee FROM information_schema.user_privileges", "'ann'@'localhost'")
	ann.Exec("GRANT SELECT ON `open` TO far")
	g.Holds("SHOW GRANTS FOR far", "GRANT SELECT ON")
	for i, statement := range []string{"SET PASSWORD = '%d'", "set password='%d'", "ALTER USER USER() IDENTIFIED BY '%d'", "ALTER USER CURRENT_USER IDENTIFIED BY '%d'"} {
		ann.Exec(fmt.Sprintf(statement, i))
		g.Connect(t, "ann", fmt.Sprint(i))
	}
	for statement, code := range map[string]string{
		"GRANT DELETE ON `open` TO ann": "1142", "GRANT SELECT ON secret TO ann": "1142", "GRANT SELECT ON other.* TO far": "1044",
		"GRANT ALL ON *.* TO ann": "1227", "CREATE USER b IDENTIFIED BY 'b'": "1227", "DROP USER far": "1227", "RENAME USER far TO near": "1227",
		"SET PASSWORD FOR far = 'x'": "1227", "SHOW GRANTS FOR far": "1227", "REVOKE ALL, GRANT OPTION FROM far": "1227",
		"SET GLOBAL sql_select_limit = 1": "1227", "SET PASSWORD = ''": "1819",
	} {
		ann.Fails(statement, code)
	}
	for statement, code := range map[string]string{
		"CREATE USER b": "1819", "CREATE USER b IDENTIFIED BY ''": "1819", "CREATE USER b IDENTIFIED WITH mysql_native_password AS '*00'": "1819",
		"CREATE USER '' IDENTIFIED BY 'x'": "1396", "CREATE USER root@localhost IDENTIFIED BY 'x'": "1396", "CREATE USER b@'example.com' IDENTIFIED BY 'x'": "1396",
		"SET PASSWORD = 'x'": "HSQLD_ROOT_PASSWORD", "DROP USER root": "1396", "RENAME USER ann TO root": "1396", "DROP USER far, nobody": "1396",
		"GRANT SELECT ON `open` TO nobody": "1396", "GRANT SELECT ON `OPEN` TO ann": "1146", "REVOKE DELETE ON `open` FROM ann": "1141",
		"GRANT SELECT (name) ON secret TO ann": "view", "GRANT SUPER ON `open` TO ann": "1144", "CREATE ROLE r": "1235",
		"CREATE USER b IDENTIFIED BY 'x' ACCOUNT LOCK": "1235",
	} {
		g.Fails(statement, code)
	}
	g.Holds("SHOW GRANTS FOR far", "USAGE") // the failed DROP USER dropped nobody

	g.Exec("RENAME USER ann TO anna")
	g.Connect(t, "anna", "3").Expect("SELECT note FROM `open`", "hello")
	g.Exec("REVOKE ALL PRIVILEGES, GRANT OPTION FROM anna")
	g.Expect("SHOW GRANTS FOR anna", "GRANT USAGE ON *.* TO `anna`@`localhost`")
}

func TestShellLogsInByEitherMethod(t *testing.T) {
	if _, err := exec.LookPath("mariadb"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the mariadb shell is not installed")
	}
	g := start(t)
	host, port, _ := net.SplitHostPort(g.Address)
	enters := func(user, password string, options ...string) bool {
		arguments := []string{"--no-defaults", "-h", host, "-P", port, "-u" + user, "-p" + password, "--skip-ssl-verify-server-cert", "-Ne", "SELECT 6*7"}
		out, _ := exec.Command("mariadb", append(arguments, options...)...).CombinedOutput()
		if !strings.Contains(string(out), "ERROR 1045") && !strings.HasSuffix(string(out), "42\n") {
			t.Errorf("%s %v: %s", user, options, out)
		}
		return strings.HasSuffix(string(out), "42\n")
	}
	for _, method := range []string{"--default-auth=mysql_native_password", "--default-auth=caching_sha2_password"} {
		for _, security := range []string{"--ssl", "--skip-ssl"} {
			user := newUser(t, g)
			if enters(user, "wrong", method, security) || !enters(user, password, method, security) || !enters(user, password, method, security) {
				t.Errorf("%s %s: only the right password must work, and twice", method, security)
			}
			g.Exec("ALTER USER " + user + " IDENTIFIED WITH caching_sha2_password BY 'slow'")
			if enters(user, password, method, security) || enters(user, "slow", method, security) != (security == "--ssl") {
				t.Errorf("%s %s: the new password must work, and only under TLS", method, security)
			}
		}
	}
}

func TestPasswordsAreNeverShown(t *testing.T) {
	g := start(t)
	newUser(t, g)
	var shown []string
	for _, statement := range []string{
		"CREATE USER a IDENTIFIED BY '%s' oops", "CREATE USER a IDENTIFIED '%s'", "SET PASSWORD '%s'", "GRANT ALL ON *.* TO a IDENTIFIED BY '%s'",
		`PREPARE p FROM "CREATE USER a IDENTIFIED '%s'"`,
	} {
		_, err := g.Try(fmt.Sprintf(statement, password))
		wantError(t, err, "password")
		shown = append(shown, fmt.Sprint(err))
	}
	g.Exec(`SET @text = "CREATE USER a IDENTIFIED BY '` + password + `'", @running = (SELECT MAX(info) FROM information_schema.processlist)`)
	g.Holds("SELECT @running", "<secret>")
	shown = append(shown, g.Text("SELECT @running"), fmt.Sprint(catalogTable(t, g.Site).Cells()))
	if all := strings.Join(shown, "\n"); strings.Contains(all, password) || strings.Contains(all, gateway.Password) {
		t.Errorf("a password is in:\n%s", all)
	}
}

func TestUsersSeeAndCancelOnlyTheirOwnQueries(t *testing.T) {
	g := start(t)
	name := newUser(t, g, "SELECT ON `open`")
	sleeper, owner, stranger := g.Connect(t, name, password), g.Connect(t, name, password), login(t, g, "SELECT ON *.*")
	id := sleeper.Text("SELECT CONNECTION_ID()")
	ended := make(chan error)
	go func() {
		_, err := sleeper.Try("SELECT SLEEP(60) FROM `open`")
		ended <- err
	}()
	for !strings.Contains(owner.Text("SHOW PROCESSLIST"), "SLEEP") {
		time.Sleep(time.Millisecond)
	}
	for _, listing := range []string{"SHOW FULL PROCESSLIST", "SELECT * FROM information_schema.processlist"} {
		if rows := stranger.Rows(listing); len(rows) != 1 {
			t.Errorf("%s: %q", listing, rows)
		}
		login(t, g, "PROCESS, SELECT ON *.*").Holds(listing, "SLEEP")
	}
	stranger.Fails("KILL QUERY "+id, "1095")
	stranger.Fails("KILL 99999", "1094")
	owner.Exec("KILL QUERY " + id)
	wantError(t, <-ended, "1317")
}

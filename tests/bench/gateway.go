package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/go-sql-driver/mysql"

	"github.com/hsqld/hsqld/tests/localhbase"
)

// gateway is `hsqld serve` in a child process, and one MySQL connection to it.
type gateway struct {
	cmd      *exec.Cmd
	exited   chan struct{}
	db       *sql.DB
	conn     *sql.Conn
	prepared map[string]*sql.Stmt

	mapped map[string]bool

	http, password string
	port           int
}

func startGateway(ctx context.Context, binary, zooKeeper string, flags ...string) (*gateway, error) {
	sqlPort, sqlErr := localhbase.FreePort(0)
	httpPort, httpErr := localhbase.FreePort(0)
	if err := errors.Join(sqlErr, httpErr); err != nil {
		return nil, err
	}
	config := mysql.NewConfig()
	config.User, config.Passwd, config.Addr = "root", rand.Text(), localhbase.Loopback(sqlPort)
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, binary, "serve",
		"--zookeeper", zooKeeper, "--slow-query", "1h", "--listen", config.Addr, "--http", localhbase.Loopback(httpPort))
	cmd.Args = append(cmd.Args, flags...)
	cmd.Env = append(os.Environ(), "HSQLD_ROOT_PASSWORD="+config.Passwd)
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting the gateway, which `make build` builds: %w", err)
	}
	g := &gateway{cmd: cmd, exited: make(chan struct{}), db: sql.OpenDB(connector), prepared: map[string]*sql.Stmt{}}
	g.http, g.password, g.port, g.mapped = localhbase.Loopback(httpPort), config.Passwd, sqlPort, map[string]bool{}
	go func() {
		defer close(g.exited)
		_ = cmd.Wait() // it says why on stderr
	}()
	if err := g.connect(ctx); err != nil {
		g.stop()
		return nil, fmt.Errorf("connecting to the gateway: %w", err)
	}
	return g, nil
}

func (g *gateway) connect(ctx context.Context) (err error) {
	g.conn, err = backoff.Retry(ctx, func() (*sql.Conn, error) {
		select {
		case <-g.exited:
			return nil, backoff.Permanent(errors.New("it has exited"))
		default:
			return g.db.Conn(ctx)
		}
	}, backoff.WithBackOff(backoff.NewConstantBackOff(100*time.Millisecond)), backoff.WithMaxElapsedTime(30*time.Second))
	if err != nil {
		return err
	}
	return g.exec(ctx, "SET GLOBAL hsqld_cache = OFF, SESSION hsqld_cache = OFF") // a first scan reads from HBase, as Phoenix does
}

func (g *gateway) exec(ctx context.Context, statement string) error {
	_, err := g.conn.ExecContext(ctx, statement)
	return err
}

// command runs one of hsqld's client commands against the gateway.
func (g *gateway) command(ctx context.Context, binary string, args ...string) error {
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env = append(os.Environ(), "HSQLD_PASSWORD="+g.password, fmt.Sprint("HSQLD_PORT=", g.port))
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

func (g *gateway) stop() {
	if g.conn != nil {
		g.conn.Close()
	}
	g.db.Close()
	_ = g.cmd.Process.Kill() // fails only if it has exited
	<-g.exited
}

// nameOf returns the name by which the gateway knows a table.
func (g *gateway) nameOf(t table) string {
	if t.mapping == "" {
		return t.hbaseName
	}
	return t.hbaseName + "_MAPPED" + t.alias
}

func (g *gateway) mapTable(ctx context.Context, t table) error {
	if t.members != nil {
		return t.eachMember(func(member table) error { return g.mapTable(ctx, member) })
	}
	if t.mapping == "" {
		return nil
	}
	for _, statement := range []string{
		"DROP TABLE IF EXISTS " + g.nameOf(t),
		fmt.Sprintf("CREATE TABLE %s %s", g.nameOf(t), t.mapping),
	} {
		if _, err := g.conn.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	g.mapped[g.nameOf(t)] = true
	return nil
}

func (g *gateway) run(ctx context.Context, q query, t table, each func(row []string)) (result, error) {
	ask, err := g.prepare(ctx, q.on(g.nameOf(t)), q.args)
	if err != nil {
		return result{}, err
	}
	start := time.Now()
	rows, err := ask()
	if err != nil {
		return result{}, err
	}
	defer rows.Close()
	n, err := readRows(rows, each)
	return result{time: time.Since(start), rows: n}, err
}

// prepare does the part of asking that is not timed: a query with arguments is prepared, once.
func (g *gateway) prepare(ctx context.Context, text string, args []any) (func() (*sql.Rows, error), error) {
	if len(args) == 0 {
		return func() (*sql.Rows, error) { return g.conn.QueryContext(ctx, text) }, nil
	}
	if g.prepared[text] == nil {
		stmt, err := g.conn.PrepareContext(ctx, text)
		if err != nil {
			return nil, err
		}
		g.prepared[text] = stmt
	}
	return func() (*sql.Rows, error) { return g.prepared[text].QueryContext(ctx, args...) }, nil
}

// readRows makes a Go value of every column, as the Java side makes an object of each.
func readRows(rows *sql.Rows, each func(row []string)) (int, error) {
	columns, err := rows.Columns()
	if err != nil {
		return 0, err
	}
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	n := 0
	for ; rows.Next(); n++ {
		if err := rows.Scan(targets...); err != nil {
			return n, err
		}
		if each != nil {
			each(asText(values...))
		}
	}
	return n, rows.Err()
}

func asText(values ...any) []string {
	row := make([]string, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case nil:
			row[i] = "NULL"
		case []byte:
			row[i] = string(value)
		default:
			row[i] = fmt.Sprint(value)
		}
	}
	return row
}

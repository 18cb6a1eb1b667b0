package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hsqld/hsqld/tests/localhbase"
)

//go:embed Phoenix.java
var phoenixSource []byte

// phoenix is the running Phoenix.java, which describes the requests.
type phoenix struct {
	cmd      *exec.Cmd
	stdin    io.Closer
	requests *bufio.Writer
	replies  *bufio.Scanner
	// regionServerPort is where every contender's bytes come from.
	regionServerPort string
}

func startPhoenix(ctx context.Context, cluster localhbase.Cluster) (*phoenix, error) {
	dir, err := os.MkdirTemp("", "hsqld-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) // the source has been compiled by the first reply
	source := filepath.Join(dir, "Phoenix.java")
	if err := os.WriteFile(source, phoenixSource, 0o644); err != nil {
		return nil, err
	}
	cmd := cluster.Java(ctx, source)
	cmd.Stderr = os.Stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &phoenix{cmd: cmd, stdin: stdin, requests: bufio.NewWriter(stdin), replies: bufio.NewScanner(stdout)}
	if p.regionServerPort, err = p.call("port"); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *phoenix) stop() {
	p.stdin.Close()
	_ = p.cmd.Wait() // a failure has been reported by the request that met it
}

// send leaves a write's error for reply's Flush to report.
func (p *phoenix) send(fields ...string) { fmt.Fprintln(p.requests, strings.Join(fields, "\t")) }

func (p *phoenix) reply(each func(row []string)) (string, error) {
	err := p.requests.Flush()
	for err == nil && p.replies.Scan() {
		switch kind, rest, _ := strings.Cut(p.replies.Text(), "\t"); {
		case kind == "ok":
			return rest, nil
		case kind == "row" && each != nil:
			each(strings.Split(rest, "\t"))
		default:
			return "", fmt.Errorf("the Phoenix client says: %s %s", kind, rest)
		}
	}
	return "", errors.Join(errors.New("the Phoenix client ended"), err, p.replies.Err())
}

func (p *phoenix) call(fields ...string) (string, error) {
	p.send(fields...)
	return p.reply(nil)
}

func (p *phoenix) run(_ context.Context, q query, t table, each func(row []string)) (result, error) {
	fields := []string{"time", q.on(t.hbaseName)}
	if each != nil {
		fields[0] = "answer"
	}
	for _, arg := range q.args {
		fields = append(fields, fmt.Sprint(arg))
	}
	p.send(fields...)
	reply, err := p.reply(each)
	if err != nil {
		return result{}, err
	}
	var r result
	_, err = fmt.Sscan(reply, &r.time, &r.rows)
	return r, err
}

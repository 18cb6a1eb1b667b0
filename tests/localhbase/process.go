package localhbase

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const startTimeout = 3 * time.Minute

// process is a server that ends, with its scratch folder, when the process that started it does.
type process struct {
	name     string
	lifeline io.WriteCloser
	log      *os.File // stays readable after the scratch folder has gone
	done     chan struct{}
}

// keeper runs a server until its own standard input closes, which the kernel sees to even if this
// process is killed. The data is thrown away, so there is no point in an orderly shutdown.
// Until then, each line of input names a signal to pass on.
const keeper = `
scratch=$1; shift
exec 3<&0
"$@" & server=$!
{ while read -r signal <&3; do kill -s "$signal" $server; done; kill -9 $server; } & watcher=$!
wait $server
kill $watcher 2>/dev/null
rm -rf "$scratch"
`

// startProcess runs a command in a scratch folder, and waits until it logs readyLine.
func startProcess(ctx context.Context, name, scratch, readyLine string, command []string) (*process, error) {
	p, err := launchProcess(name, scratch, command)
	if err != nil {
		return nil, err
	}
	if err := p.waitUntilLogged(ctx, readyLine); err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

func launchProcess(name, scratch string, command []string) (_ *process, err error) {
	p := &process{name: name, done: make(chan struct{})}
	if p.log, err = os.Create(filepath.Join(scratch, "server.log")); err != nil {
		return nil, err
	}
	cmd := exec.Command("sh", append([]string{"-c", keeper, "keeper", scratch}, command...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = scratch, p.log, p.log
	// In a group of its own, the keeper survives a Ctrl-C and can clean up after it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if p.lifeline, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		p.log.Close()
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	go func() {
		defer close(p.done)
		_ = cmd.Wait() // the log says why it ended
	}()
	return p, nil
}

func (p *process) waitUntilLogged(ctx context.Context, line string) error {
	timeout := time.After(startTimeout)
	for !bytes.Contains(p.readLog(), []byte(line)) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.done:
			return p.Err()
		case <-timeout:
			return fmt.Errorf("%s did not start within %v; its log ends:\n%s", p.name, startTimeout, p.logTail())
		case <-time.After(100 * time.Millisecond):
		}
	}
	return nil
}

// Wait returns nil when ctx ends, or an error if the server ends first.
func (p *process) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-p.done:
	}
	return p.Err()
}

// Err returns nil while the server runs. If it has ended before Stop, the error says why.
func (p *process) Err() error {
	select {
	case <-p.done:
		return fmt.Errorf("%s ended unexpectedly; its log ends:\n%s", p.name, p.logTail())
	default:
		return nil
	}
}

// Stop ends the server and removes its data. It may be called more than once.
func (p *process) Stop() {
	p.lifeline.Close()
	<-p.done
	p.log.Close()
}

func (p *process) readLog() []byte {
	log, _ := io.ReadAll(io.NewSectionReader(p.log, 0, 1<<62)) // as much as there is will do
	return log
}

func (p *process) logTail() []byte {
	log := p.readLog()
	return log[max(0, len(log)-4096):]
}

package wire

import (
	"context"
	"io"

	"github.com/dolthub/vitess/go/mysql"
)

const (
	fileRequestMarker = 0xFB
	maxFilePacket     = 64 << 20
	errNetRead        = 1158
)

var errNoLocalFiles = newError(3948, "Loading local data is disabled in the client; enable it there, for example with mysql --local-infile")

// clientFile streams the file that a LOAD DATA LOCAL names.
type clientFile struct {
	conn   *conn
	cancel context.CancelFunc // for the watch, which rests while the file is read
	rest   []byte
	err    error
}

// requestFile asks the client for a file. Nothing else may be written before it is closed.
func (c *conn) requestFile(name string) (io.ReadCloser, error) {
	if !c.can(mysql.CapabilityClientLocalFiles) {
		return nil, errNoLocalFiles
	}
	c.write(append([]byte{fileRequestMarker}, name...)...)
	if err := c.flush(); err != nil {
		return nil, err
	}
	c.departure.stop()
	return &clientFile{conn: c, cancel: c.departure.current}, nil
}

func (f *clientFile) Read(p []byte) (int, error) {
	for len(f.rest) == 0 {
		if f.err != nil {
			return 0, f.err
		}
		switch f.rest, f.err = f.conn.read(maxFilePacket); {
		case f.err != nil: // a cut connection must not pass for the file's end
			f.conn.writeErr, f.err = f.err, newError(errNetRead, "The client's file did not arrive whole: %v", f.err)
		case len(f.rest) == 0:
			f.err = io.EOF
		}
	}
	n := copy(p, f.rest)
	f.rest = f.rest[n:]
	return n, nil
}

// Close reads to the end, since the client listens only once it has sent everything.
func (f *clientFile) Close() error {
	_, err := io.Copy(io.Discard, f)
	f.conn.departure.start(&f.conn.packets, f.cancel)
	return err
}

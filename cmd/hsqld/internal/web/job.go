package web

import (
	"context"
	"database/sql"
	"strconv"
	"sync/atomic"
)

// job is a request that may take long. The browser names it, so that it can ask after it.
type job struct {
	connection uint64
	cancelled  atomic.Bool
}

type jobRequest struct{ Job string }

type failure struct{ job, message string }

type progressAnswer struct {
	State   string `json:"state"`
	Failure string `json:"failure,omitempty"`
}

func connectionID(ctx context.Context, conn *sql.Conn) (id uint64, err error) {
	err = conn.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&id)
	return id, err
}

// withJob runs work on a connection from the pool.
func (s *session) withJob(ctx context.Context, name string, work func(*sql.Conn) error) error {
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	id, err := connectionID(ctx, conn)
	if err != nil {
		return err
	}
	s.jobs.Store(name, &job{connection: id})
	defer s.jobs.Delete(name)
	return work(conn)
}

func (s *session) job(name string) *job {
	found, _ := s.jobs.Load(name)
	j, _ := found.(*job)
	return j
}

// progress returns what SHOW PROCESSLIST says of a job.
func (s *session) progress(ctx context.Context, request jobRequest) (progressAnswer, error) {
	const idColumn, stateColumn = 0, 6
	if f := s.brokenOff.Load(); f != nil && f.job == request.Job {
		return progressAnswer{Failure: f.message}, nil
	}
	j := s.job(request.Job)
	if j == nil {
		return progressAnswer{}, nil
	}
	processes, err := readTexts(ctx, s.pool, "SHOW PROCESSLIST")
	for _, process := range processes {
		if process[idColumn] == strconv.FormatUint(j.connection, 10) {
			return progressAnswer{State: process[stateColumn]}, nil
		}
	}
	return progressAnswer{}, err
}

// cancel stops a job's statement and keeps its connection. The job's own answer says how far it got.
func (s *session) cancel(ctx context.Context, request jobRequest) (nothing, error) {
	j := s.job(request.Job)
	if j == nil {
		return nothing{}, nil
	}
	j.cancelled.Store(true)
	return nothing{}, s.kill(ctx, j.connection)
}

func (s *session) kill(ctx context.Context, connection uint64) error {
	_, err := s.pool.ExecContext(ctx, "KILL QUERY "+strconv.FormatUint(connection, 10))
	return err
}

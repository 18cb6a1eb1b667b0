package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/client"
)

const (
	maxRequestBytes = 1 << 20
	// stallLimit is how long a browser may leave one write unread. A query may take any time.
	stallLimit   = time.Minute
	accessDenied = 1045
)

var errNoSession = errors.New("your session has ended: log in again")

// nothing is a request or an answer with no fields.
type nothing struct{}

// endpoint serves a JSON request. An error is sent as text, with status 401 if a login would cure it.
func endpoint[In any](serve func(http.ResponseWriter, *http.Request, In) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&in)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			err = errors.New("the page takes up to 1 MiB at once: run a longer script with hsqld sql")
		} else if err != nil {
			err = fmt.Errorf("the request is not what the page sends (%w): reload the page", err)
		} else {
			w = patientWriter{w}
			setWriteDeadline(w, time.Time{})
			err = serve(w, r, in)
		}
		switch {
		case isLoginRefusal(err):
			http.Error(w, explain(err)+". Check the user and the password.", http.StatusUnauthorized)
		case errors.Is(err, errNoSession):
			http.Error(w, explain(err), http.StatusUnauthorized)
		case err != nil:
			http.Error(w, explain(err), http.StatusBadRequest)
		}
	}
}

// inSession is an endpoint for those who are logged in.
func inSession[In any](p *Page, serve func(*session, context.Context, http.ResponseWriter, In) error) http.HandlerFunc {
	return endpoint(func(w http.ResponseWriter, r *http.Request, in In) error {
		s := p.sessionOf(r)
		if s == nil {
			return errNoSession
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(s.ctx, cancel)()
		err := serve(s, ctx, w, in)
		if isLoginRefusal(err) { // the account is gone, or has another password
			p.sessions.end(s)
		}
		return err
	})
}

// answer is inSession for a result that is sent as JSON.
func answer[In, Out any](p *Page, ask func(*session, context.Context, In) (Out, error)) http.HandlerFunc {
	return inSession(p, func(s *session, ctx context.Context, w http.ResponseWriter, in In) error {
		out, err := ask(s, ctx, in)
		if err != nil {
			return err
		}
		return writeJSON(w, out)
	})
}

func writeJSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(value)
}

func isLoginRefusal(err error) bool {
	_, ok := errors.AsType[loginRefusal](err)
	return ok
}

// explain words an error for the page.
func explain(err error) string {
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return fmt.Sprintf("%s (error %d)", refusal.Message, refusal.Number)
	}
	return client.Explain(err).Error()
}

// patientWriter times each write by itself, in place of the server's limit on the whole answer.
type patientWriter struct{ http.ResponseWriter }

func (w patientWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w patientWriter) Write(p []byte) (int, error) {
	setWriteDeadline(w, time.Now().Add(stallLimit))
	return w.ResponseWriter.Write(p)
}

func setWriteDeadline(w http.ResponseWriter, deadline time.Time) {
	_ = http.NewResponseController(w).SetWriteDeadline(deadline) // a broken connection fails the write
}

func millisSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

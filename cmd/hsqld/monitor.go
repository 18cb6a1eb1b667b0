package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/rs/zerolog"
	"golang.org/x/sync/singleflight"

	"github.com/hsqld/hsqld/engine/dialect/syntax"
	"github.com/hsqld/hsqld/engine/wire"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/internal/usage"
)

const (
	probePatience = 3 * time.Second
	probeLife     = time.Second // anyone may ask /readyz, which must not become load on HBase
)

// monitor tells operators how the gateway is: through its probes, its metrics and its log.
// Neither holds a literal or a stored value.
type monitor struct {
	source    *hbasesource.Client
	log       zerolog.Logger
	slow      time.Duration
	stopping  atomic.Bool
	probes    singleflight.Group
	lastProbe atomic.Pointer[probe]

	registry *prometheus.Registry
	seconds  prometheus.Histogram
	failures *prometheus.CounterVec
	rowsRead prometheus.Counter
}

type probe struct {
	at      time.Time
	reached bool
}

func newMonitor(source *hbasesource.Client, log zerolog.Logger, slow time.Duration) *monitor {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	return &monitor{
		source: source, log: log, slow: slow, registry: registry,
		seconds: add.NewHistogram(prometheus.HistogramOpts{
			Name: "hsqld_statement_seconds", Help: "How long statements took.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 12),
		}),
		failures: add.NewCounterVec(prometheus.CounterOpts{
			Name: "hsqld_statement_errors_total", Help: "Statements that failed, by MySQL error code.",
		}, []string{"code"}),
		rowsRead: add.NewCounter(prometheus.CounterOpts{Name: "hsqld_hbase_rows_read_total", Help: "Rows that statements read from HBase."}),
	}
}

// watch adds the gauges of a running server.
func (m *monitor) watch(server *wire.Server, memory *usage.Pool) {
	gauge := func(name, help string, value func() int) {
		promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("hsqld_connections", "Clients that are logged in.", server.Connections)
	gauge("hsqld_query_memory_bytes", "Memory that counts towards --total-query-memory.", func() int { return int(memory.Used()) })
	gauge("hsqld_query_memory_limit_bytes", "The value of --total-query-memory.", func() int { return int(memory.Total()) })
	gauge("hsqld_hbase_calls_running", "Calls to region servers in flight.", func() int { running, _ := m.source.Calls(); return running })
	gauge("hsqld_hbase_calls_waiting", "Calls that wait for a region server's turn.", func() int { _, waiting := m.source.Calls(); return waiting })
}

func (m *monitor) route(routes *http.ServeMux) {
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.HandleFunc("GET /readyz", m.ready)
	routes.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
}

func (m *monitor) ready(w http.ResponseWriter, _ *http.Request) {
	switch {
	case m.stopping.Load():
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case !m.reachesHBase():
		http.Error(w, "cannot reach HBase; the log has the cause", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

// reachesHBase logs each change of its answer.
func (m *monitor) reachesHBase() bool {
	reached, _, _ := m.probes.Do("", func() (any, error) {
		last := m.lastProbe.Load()
		if last != nil && time.Since(last.at) < probeLife {
			return last.reached, nil
		}
		ctx, cancel := context.WithTimeout(context.Background(), probePatience)
		defer cancel()
		err := m.source.Ping(ctx)
		if err != nil && (last == nil || last.reached) {
			m.log.Warn().Err(err).Msg("not ready: cannot reach HBase")
		} else if err == nil && last != nil && !last.reached {
			m.log.Info().Msg("ready: HBase is back")
		}
		m.lastProbe.Store(&probe{time.Now(), err == nil})
		return err == nil, nil
	})
	return reached.(bool)
}

// observe counts a statement, and logs it if it was slow or failed.
func (m *monitor) observe(r wire.Report) {
	m.seconds.Observe(r.Elapsed.Seconds())
	m.rowsRead.Add(float64(r.RowsRead))
	if r.Err == nil && r.Elapsed < m.slow {
		return
	}
	line := m.log.Warn().Uint32("connection", r.Connection).Str("user", r.User).Str("database", r.Database).
		Str("statement", syntax.Redact(r.Text)).Float64("seconds", r.Elapsed.Seconds()).
		Int64("rows_read", r.RowsRead).Int64("memory", r.PeakBytes)
	if r.Err == nil {
		line.Msg("slow statement")
		return
	}
	m.failures.WithLabelValues(strconv.Itoa(r.Code)).Inc()
	if cause := safeCause(r.Err); cause != "" {
		line.Str("cause", cause)
	}
	line.Int("code", r.Code).Msg("failed statement")
}

// safeCause names a cause that is the operator's to mend. An error's own text may quote data.
func safeCause(err error) string {
	if exceeded, ok := errors.AsType[*usage.Exceeded](err); ok {
		return exceeded.Error()
	}
	if _, busy := errors.AsType[*hbasesource.BusyError](err); busy {
		return "HBase is busy or over quota"
	}
	for _, cause := range []error{
		hbasesource.ErrUnreachable, hbasesource.ErrOutcomeUnknown, hbasesource.ErrTransient, hbasesource.ErrDenied, hbasesource.ErrTableDisabled,
	} {
		if errors.Is(err, cause) {
			return cause.Error()
		}
	}
	return ""
}

// drain fails /readyz, and gives running statements some time to finish.
func (m *monitor) drain(server *wire.Server, patience time.Duration) {
	m.stopping.Store(true)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if server.Drain(ctx) != nil {
		m.log.Warn().Int("statements", server.Connections()).Msg("cancelling the statements that have outlasted --shutdown-timeout")
	}
}

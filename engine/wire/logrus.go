package wire

import (
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"
	"github.com/sirupsen/logrus"
)

// logrusBridge receives what go-mysql-server writes to the process-wide logrus logger.
type logrusBridge struct {
	once sync.Once
	log  atomic.Pointer[zerolog.Logger]
}

var bridge logrusBridge

// forwardLogrus sends logrus's warnings and errors to log, and drops the rest.
func forwardLogrus(log zerolog.Logger) {
	bridge.log.Store(&log)
	bridge.once.Do(func() {
		logrus.SetLevel(logrus.WarnLevel)
		logrus.SetOutput(io.Discard)
		logrus.AddHook(&bridge)
	})
}

func (*logrusBridge) Levels() []logrus.Level { return logrus.AllLevels[:logrus.WarnLevel+1] }

// Fire keeps only the fixed words that open a message. Its fields, and whatever follows a
// colon or a quote, can hold SQL text and so passwords.
func (b *logrusBridge) Fire(entry *logrus.Entry) error {
	message := entry.Message
	if end := strings.IndexAny(message, ":'\"`\n"); end >= 0 {
		message = message[:end]
	}
	b.log.Load().Warn().Str("from", "go-mysql-server").Msg(strings.TrimSpace(message))
	return nil
}

package wire

import (
	"cmp"
	"strings"

	"github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/syntax"
	"github.com/hsqld/hsqld/internal/usage"
)

const (
	// maxPrepared bounds the prepared statements of one connection.
	maxPrepared = 4096
	// maxPreparedBytes bounds their text, and separately the parameters sent ahead in pieces.
	maxPreparedBytes = maxCommandBytes
)

var errTooManyPrepared = newError(1461,
	"Can't hold more than %d prepared statements, or %d MiB of them, on one connection: close those that are done",
	maxPrepared, maxPreparedBytes>>20)

type preparedStatement struct {
	request
	parameters int
	types      []byte // two bytes a parameter, kept from the last execution that sent them

	longData    map[int][]byte
	longDataErr error // COM_STMT_SEND_LONG_DATA has no answer, so the next execution reports it
}

// preparedSet holds one connection's prepared statements within the limits.
type preparedSet struct {
	byID          map[uint32]*preparedStatement
	named         map[string]int // the size of each statement made by PREPARE, which the session holds
	lastID        uint32
	textBytes     int
	longDataBytes int
	memory        usage.Hold
}

// charge states the memory of what the set holds and is about to.
func (s *preparedSet) charge(moreText, moreLongData int) error {
	const treeBytesPerByte = 48
	return s.memory.Set(treeBytesPerByte*(s.textBytes+moreText) + 2*(s.longDataBytes+moreLongData))
}

func (s *preparedSet) admit(size int) error {
	if len(s.byID)+len(s.named) >= maxPrepared || s.textBytes+size > maxPreparedBytes {
		return errTooManyPrepared
	}
	return s.charge(size, 0)
}

func (s *preparedSet) add(statement *preparedStatement) uint32 {
	if s.byID == nil {
		s.byID = map[uint32]*preparedStatement{}
	}
	s.lastID++
	s.byID[s.lastID] = statement
	s.textBytes += len(statement.text)
	return s.lastID
}

func (s *preparedSet) find(body *decoder) (*preparedStatement, error) {
	id := uint32(body.uint(4))
	if statement := s.byID[id]; statement != nil {
		return statement, nil
	}
	return nil, newError(1243, "Unknown prepared statement handler (%d)", id)
}

func (s *preparedSet) remove(id uint32) {
	if statement := s.byID[id]; statement != nil {
		s.dropLongData(statement)
		s.textBytes -= len(statement.text)
		delete(s.byID, id)
	}
}

func (s *preparedSet) reset(body *decoder) error {
	statement, err := s.find(body)
	if err == nil {
		s.dropLongData(statement)
	}
	return err
}

func (s *preparedSet) addLongData(body *decoder) {
	statement, err := s.find(body)
	if err != nil {
		return
	}
	switch parameter := int(body.uint(2)); {
	case body.short || parameter >= statement.parameters:
		statement.longDataErr = errMalformed
	case s.longDataBytes+len(body.rest) > maxPreparedBytes:
		statement.longDataErr = errCommandTooLarge
	default:
		if err := s.charge(0, len(body.rest)); err != nil {
			statement.longDataErr = err
			return
		}
		if statement.longData == nil {
			statement.longData = map[int][]byte{}
		}
		statement.longData[parameter] = append(statement.longData[parameter], body.rest...)
		s.longDataBytes += len(body.rest)
	}
}

func (s *preparedSet) dropLongData(statement *preparedStatement) {
	for _, data := range statement.longData {
		s.longDataBytes -= len(data)
	}
	statement.longData, statement.longDataErr = nil, nil
}

// trackNamed runs a statement, and counts what PREPARE and DEALLOCATE do against the limits.
func (c *conn) trackNamed(r request) error {
	s := &c.prepared
	switch statement := r.statement.(type) {
	case *sqlparser.Deallocate:
		s.forgetNamed(statement.Name)
	case *sqlparser.Prepare:
		// As in MySQL, an earlier statement of that name goes even if this one fails.
		s.forgetNamed(statement.Name)
		c.session.UnprepareQuery(statement.Name)
		text := c.preparedText(statement)
		size := len(text)
		defer c.statementMemory.Set(c.statementMemory.Bytes()) //nolint:errcheck // it shrinks
		if err := cmp.Or(s.admit(size), c.statementMemory.Add(syntax.Weight(text))); err != nil {
			return err
		}
		if err := c.answer(r); err != nil {
			return err
		}
		if s.named == nil {
			s.named = map[string]int{}
		}
		s.named[statement.Name] = size
		s.textBytes += size
		return nil
	}
	return c.answer(r)
}

func (s *preparedSet) forgetNamed(name string) {
	s.textBytes -= s.named[name]
	delete(s.named, name)
}

func (c *conn) preparedText(statement *sqlparser.Prepare) string {
	if name, ok := strings.CutPrefix(statement.Expr, "@"); ok {
		_, value, _ := c.session.GetUserVariable(c.idle, name)
		text, _ := value.(string)
		return text
	}
	return statement.Expr
}

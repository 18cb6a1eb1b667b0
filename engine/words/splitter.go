// Package words splits text into words, and offers that to SQL as the table function tokenize.
// Whatever counts words faster than the function does uses the same Splitter, so both agree.
package words

import (
	"iter"
	"unicode/utf8"
)

// DefaultDelimiters are those of Java's StringTokenizer, which Hadoop's word count uses.
const DefaultDelimiters = " \t\n\r\f"

type byteClass uint8

const (
	letter byteClass = iota
	delimiter
	mayOpenDelimiter // the first byte of a delimiter that has several
)

// Splitter finds the words between delimiters. It never changes, so goroutines may share one.
type Splitter struct {
	classes [256]byteClass
	wide    map[rune]bool
}

// NewSplitter returns a splitter for which each character of delimiters ends a word.
// Bytes that are not UTF-8 are never delimiters.
func NewSplitter(delimiters string) *Splitter {
	s := &Splitter{wide: map[rune]bool{}}
	for i, r := range delimiters {
		if r < utf8.RuneSelf {
			s.classes[r] = delimiter
		} else if _, size := utf8.DecodeRuneInString(delimiters[i:]); size > 1 {
			s.classes[delimiters[i]], s.wide[r] = mayOpenDelimiter, true
		}
	}
	return s
}

// All yields the words of text in order, as parts of it. None is empty. It does not allocate.
func (s *Splitter) All(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for word, rest := s.next(text); len(word) > 0 && yield(word); {
			word, rest = s.next(rest)
		}
	}
}

// next returns the first word, which is empty if there is none, and the text after it.
func (s *Splitter) next(text []byte) (word, rest []byte) {
	start := 0
	for i, b := range text {
		class := s.classes[b]
		if class == letter {
			continue
		}
		size := 1
		if class == mayOpenDelimiter {
			var r rune
			if r, size = utf8.DecodeRune(text[i:]); size == 1 || !s.wide[r] {
				continue
			}
		}
		if i > start {
			return text[start:i:i], text[i+size:]
		}
		start = i + size
	}
	return text[start:], nil
}

// Package transfer moves rows between files and a gateway. It speaks only SQL, so logins and
// grants hold for it.
//
// Import reads its input twice: first to check every row and settle how each column is spelled,
// then to write. It never cuts, rounds or guesses a value. The writers take any Result, and what
// they write as CSV, TSV or xlsx, Import reads back as the same values.
package transfer

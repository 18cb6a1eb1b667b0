// Package writes tests DDL and DML through a real client, on HBase and in memory.
package writes

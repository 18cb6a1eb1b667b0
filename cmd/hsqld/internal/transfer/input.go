package transfer

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileBytes is HBase's default limit on a cell.
const maxFileBytes = 10 << 20

// input is one file, which can be read more than once.
type input struct {
	name, path string
	within     string // its path in the folder that was named
	temporary  bool
	workbook   bool
	delimiter  byte
	seen       bool
}

func (in *input) discard() error {
	if in.temporary {
		return os.Remove(in.path)
	}
	return nil
}

func (im *importer) findInputs(ctx context.Context) error {
	for _, path := range im.Paths {
		if err := im.addPath(ctx, path); err != nil {
			return err
		}
	}
	if len(im.inputs) == 0 {
		return fmt.Errorf("there are no files to import in %s", strings.Join(im.Paths, ", "))
	}
	return nil
}

func (im *importer) addPath(ctx context.Context, path string) error {
	if path == "-" && im.Files {
		return errors.New("--files takes folders or files, not standard input")
	} else if path == "-" {
		return im.addStream(&input{name: "standard input"}, im.Stdin())
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	in := &input{name: path, path: path, within: filepath.Base(path)}
	switch info, err := file.Stat(); {
	case err != nil:
		return err
	case info.IsDir():
		return im.addFolder(path)
	case !info.Mode().IsRegular():
		defer context.AfterFunc(ctx, func() { file.Close() })()
		return im.addStream(in, file)
	}
	im.inputs = append(im.inputs, in)
	return nil
}

// addFolder adds files in the order of their names. Like Hadoop, it passes over _SUCCESS and .crc files.
func (im *importer) addFolder(folder string) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(within string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, within)
		if err != nil {
			return fmt.Errorf("%s: %w", folder, err)
		}
		hidden := !im.Files && within != "." && strings.IndexAny(entry.Name(), "._") == 0
		if hidden && entry.IsDir() {
			return fs.SkipDir
		} else if hidden || entry.IsDir() {
			return nil
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			im.inputs = append(im.inputs, &input{name: path, path: path, within: within})
		} else {
			im.Note(path + " is passed over: it is no regular file, nor a link to one")
		}
		return nil
	})
}

// addStream keeps what can be read only once in a temporary file.
func (im *importer) addStream(in *input, stream io.Reader) error {
	file, err := os.CreateTemp("", "hsqld-import-")
	if err != nil {
		return err
	}
	in.path, in.temporary = file.Name(), true
	im.inputs = append(im.inputs, in)
	_, err = io.Copy(file, stream)
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("keeping %s in a temporary file (TMPDIR says where): %w", in.name, err)
	}
	return nil
}

// otherFormats names, by their first bytes, the part files that would be taken for text in another encoding.
var otherFormats = map[string]string{
	"BZh9": "compressed with bzip2", "\x28\xB5\x2F\xFD": "compressed with zstd", "\xFD7zX": "compressed with xz", "SEQ\x06": "a SequenceFile",
}

// readRecords calls use with the records of a file, whose first bytes say what kind it is.
func (im *importer) readRecords(in *input, use func(recordReader) error) error {
	file, err := os.Open(in.path)
	if err != nil {
		return err
	}
	defer file.Close()
	stored := bufio.NewReader(file)
	var content io.Reader = stored
	switch magic, _ := stored.Peek(4); {
	case string(magic) == "PK\x03\x04":
		in.workbook = true
		return im.readSheet(in, use)
	case string(magic) == "\xD0\xCF\x11\xE0":
		return fmt.Errorf("%s is an old or encrypted Excel file: save it as xlsx with no password, or as CSV", in.name)
	case otherFormats[string(magic)] != "":
		return fmt.Errorf("%s is %s: import reads CSV and TSV, gzipped or not, and xlsx", in.name, otherFormats[string(magic)])
	case FormatOf(trimGzip(in.name)) == JSONLines:
		return fmt.Errorf("%s is JSON Lines: import reads CSV, TSV and xlsx", in.name)
	case bytes.HasPrefix(magic, []byte("\x1F\x8B")):
		if content, err = gzip.NewReader(stored); err != nil {
			return fmt.Errorf("%s is damaged: %w", in.name, err)
		}
	}
	reader, err := im.textReader(in, content)
	if err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	return use(reader.read)
}

func trimGzip(name string) string { return strings.TrimSuffix(name, ".gz") }

func (im *importer) textReader(in *input, content io.Reader) (*textReader, error) {
	var decoder transform.Transformer = transform.Nop // so that bytes which are not UTF-8 are refused, not replaced
	if encoding, err := htmlindex.Get(cmp.Or(im.Encoding, "utf-8")); err != nil {
		return nil, fmt.Errorf("--encoding %s is unknown: give a name such as windows-1252, shift_jis or utf-16le", im.Encoding)
	} else if encoding != unicode.UTF8 {
		decoder = encoding.NewDecoder()
	}
	text := bufio.NewReaderSize(transform.NewReader(content, unicode.BOMOverride(decoder)), sniffBytes)
	sample, err := text.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, damaged(err)
	}
	named := delimiterLine.FindSubmatch(sample)
	switch {
	case im.Delimiter == "tab" || im.Delimiter == `\t`:
		in.delimiter = '\t'
	case len(im.Delimiter) > 1 || strings.ContainsAny(im.Delimiter, "\"\r\n"):
		return nil, fmt.Errorf("--delimiter %q: give one ASCII character other than a quote, or tab", im.Delimiter)
	case im.Delimiter != "":
		in.delimiter = im.Delimiter[0]
	case named != nil:
		in.delimiter = named[1][0]
	default:
		if in.delimiter, err = sniffDelimiter(sample, in.name, !im.NoQuotes, len(im.Columns)); err != nil {
			return nil, err
		}
	}
	reader := newTextReader(text, in.delimiter, !im.NoQuotes)
	if named != nil {
		_, _ = reader.nextLine() // it is in the sample
	}
	return reader, nil
}

// wholeFile returns a file as the fields (name, body).
func (in *input) wholeFile() ([]field, error) {
	file, err := os.Open(in.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	body, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err == nil && len(body) > maxFileBytes {
		err = fmt.Errorf("%s is larger than the 10 MiB that an HBase cell holds: split it", in.name)
	}
	fields := []field{{text: []byte(in.within), form: verbatim}, {text: body, form: verbatim}}
	if !utf8.Valid(body) {
		fields[1].form = binary
	}
	return fields, err
}

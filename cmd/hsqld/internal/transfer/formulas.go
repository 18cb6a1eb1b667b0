package transfer

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
)

// checkFormulas refuses a formula with no saved result, as scripts write them. To excelize it is an empty cell.
func checkFormulas(book *excelize.File, sheet string) error {
	archive, err := zip.OpenReader(book.Path)
	if err != nil {
		return err
	}
	defer archive.Close()
	part, err := archive.Open(partOf(archive, book, sheet))
	if err != nil {
		return nil //nolint:nilerr // excelize finds parts in more places, and says what is damaged
	}
	defer part.Close()
	for decoder := xml.NewDecoder(part); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "c" {
			if err := checkFormula(decoder, start); err != nil {
				return err
			}
		}
	}
}

func checkFormula(decoder *xml.Decoder, start xml.StartElement) error {
	var cell struct {
		Name    string  `xml:"r,attr"`
		Type    string  `xml:"t,attr"`
		Formula *string `xml:"f"`
		Value   *string `xml:"v"`
		Inline  *string `xml:"is"`
	}
	err := decoder.DecodeElement(&cell, &start)
	saved := cell.Inline != nil || cell.Value != nil && (*cell.Value != "" || cell.Type == "str")
	if err != nil || cell.Formula == nil || saved {
		return err
	}
	return fmt.Errorf("the formula in cell %s has no saved result: open the workbook in a spreadsheet and save it", cell.Name)
}

// partOf returns the name of a sheet's part, or "".
func partOf(archive fs.FS, book *excelize.File, sheet string) string {
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	content, err := fs.ReadFile(archive, "xl/_rels/workbook.xml.rels")
	index, _ := book.GetSheetIndex(sheet)
	if err != nil || index < 0 || xml.Unmarshal(content, &links) != nil {
		return ""
	}
	for _, link := range links.Relationship {
		if link.ID != book.WorkBook.Sheets.Sheet[index].ID {
			continue
		}
		if name, absolute := strings.CutPrefix(link.Target, "/"); absolute {
			return name
		}
		return path.Join("xl", link.Target)
	}
	return ""
}

package transfer

import (
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/hsqld/hsqld/tests/must"
)

func TestAFormulaNeedsASavedResult(t *testing.T) {
	b, book := inMemory(t), excelize.NewFile()
	defer book.Close()
	_, err := book.NewSheet("Unsaved")
	must.Succeed(t, err)
	for sheet, result := range map[string]any{"Sheet1": 2, "Unsaved": nil} {
		must.Succeed(t, book.SetSheetRow(sheet, "A1", &[]any{"id", "total"}))
		must.Succeed(t, book.SetSheetRow(sheet, "A2", &[]any{1, result}))
		must.Succeed(t, book.SetCellFormula(sheet, "B2", "A2*2"))
	}
	path := b.folder + "/in.xlsx"
	must.Succeed(t, book.SaveAs(path))
	_, err = b.try(Import{Spelling: Spelling{Sheet: "unsaved"}}, path)
	expectError(t, err, "cell B2", "no saved result")
	b.load(Import{Spelling: Spelling{Sheet: "Sheet1"}}, path)
	b.Expect("SELECT * FROM t", "1|2")
}

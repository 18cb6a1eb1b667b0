package engine_test

import (
	"testing"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

func TestCommentsForLaterVersionsAreSkipped(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	g.Expect("SELECT 1 /*!80033 + 2 */ /*!80034 + 4 */ /*!999999\\- no SQL */ /*! + 8 */", "11")
}

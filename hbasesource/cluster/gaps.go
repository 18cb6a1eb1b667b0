package cluster

import (
	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/proto"
)

// Fields that gohbase's messages lack.
const (
	responseMetrics = 10 // of a ScanResponse
	metricsPair     = 1  // of a ScanMetrics
)

// rowsPassed reads from a ScanResponse how many rows the server went past the end of, whether or not
// it sent a cell of them. Deleted rows count too. It returns -1 if the server does not say.
func rowsPassed(response []byte) int64 {
	for _, metrics := range bytesFields(response, responseMetrics) {
		for _, encoded := range bytesFields(metrics, metricsPair) {
			var metric pb.NameInt64Pair
			if proto.Unmarshal(encoded, &metric) == nil && metric.GetName() == "ROWS_SCANNED" {
				return metric.GetValue()
			}
		}
	}
	return -1
}

package twin_test

import (
	"fmt"
	"math"

	"github.com/weft/weft/twin"
)

// Go leaves these conversions to the platform when the number does not fit. Twins give these results on all.
func ExampleInt32() {
	fmt.Println(twin.Int32(-2.9), twin.Int32(1e10))
	fmt.Println(twin.Int64(math.NaN()), twin.Uint64(-1.0))
	// Output:
	// -2 -2147483648
	// -9223372036854775808 18446744073709551615
}

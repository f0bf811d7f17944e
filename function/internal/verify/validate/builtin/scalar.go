package builtin

import (
	"encoding/base64"
	"math"
	"time"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// decodesAs checks a value that is set against one of the table's scalar types.
func decodesAs(v *inspect.Value, scalar string) bool {
	finding := checkScalar(v, scalar)
	if finding != nil {
		finding.Undecodable = true
	}
	return finding == nil
}

func checkScalar(v *inspect.Value, scalar string) *inspect.Finding {
	switch scalar {
	case "any":
		return nil
	case "boolean":
		return expect(v, v.Node.Kind() == node.Bool, "a boolean")
	case "number":
		_, ok := v.Node.Float()
		return expect(v, ok, "a number")
	case "int32":
		return checkInteger(v, math.MaxInt32, "an integer")
	case "int64":
		return checkInteger(v, math.MaxInt64, "an integer")
	case "intOrString":
		if v.IsString() {
			return nil
		}
		return checkInteger(v, math.MaxInt32, "an integer or a string")
	case "quantity":
		if _, ok := v.Quantity(); !ok {
			return v.Reject("must be a quantity such as 500m or 2Gi")
		}
		return nil
	}
	if !v.IsString() {
		return v.WrongType("a string")
	}
	return checkEncoding(v, scalar)
}

func checkEncoding(v *inspect.Value, scalar string) *inspect.Finding {
	switch scalar {
	case "bytes":
		if _, err := base64.StdEncoding.DecodeString(v.Text()); err != nil {
			return v.Reject("must be base64")
		}
	case "time":
		// The writer prints each spelling of a YAML timestamp in this form.
		if _, err := time.Parse(time.RFC3339, v.Text()); err != nil && v.Node.Kind() != node.Timestamp {
			return v.Reject("must be a time such as 2006-01-02T15:04:05Z")
		}
	}
	return nil
}

func checkInteger(v *inspect.Value, most int64, wanted string) *inspect.Finding {
	if _, ok := v.Node.Int(); !ok {
		return v.WrongType(wanted)
	}
	return v.Between(-most-1, most)
}

func expect(v *inspect.Value, ok bool, wanted string) *inspect.Finding {
	if ok {
		return nil
	}
	return v.WrongType(wanted)
}

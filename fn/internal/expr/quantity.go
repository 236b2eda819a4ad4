package expr

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/api/resource"
)

var quantityType = cel.OpaqueType("kubernetes.Quantity")

// QuantityLibrary returns the functions of Kubernetes' CEL library for quantities.
// quantity and isQuantity also take a number, which is how YAML reads cpu: 2.
func QuantityLibrary() []cel.EnvOption {
	one := []*cel.Type{quantityType}
	unary := func(name string, result *cel.Type, do func(q resource.Quantity) ref.Val) cel.EnvOption {
		return cel.Function(name, cel.MemberOverload("quantity_"+name, one, result,
			cel.UnaryBinding(func(q ref.Val) ref.Val { return do(q.(quantity).amount) })))
	}
	comparison := func(name string, result *cel.Type, do func(order types.Int) ref.Val) cel.EnvOption {
		return cel.Function(name, cel.MemberOverload("quantity_"+name, []*cel.Type{quantityType, quantityType}, result,
			cel.BinaryBinding(func(a, b ref.Val) ref.Val { return do(a.(quantity).Compare(b).(types.Int)) })))
	}
	return []cel.EnvOption{
		cel.Function("quantity", cel.Overload("to_quantity", []*cel.Type{cel.DynType}, quantityType, cel.UnaryBinding(toQuantity))),
		cel.Function("isQuantity", cel.Overload("is_quantity", []*cel.Type{cel.DynType}, cel.BoolType,
			cel.UnaryBinding(func(v ref.Val) ref.Val { return types.Bool(!types.IsError(toQuantity(v))) }))),
		cel.Function("string", cel.Overload("quantity_to_string", one, cel.StringType,
			cel.UnaryBinding(func(q ref.Val) ref.Val { return q.ConvertToType(types.StringType) }))),
		arithmetic("add", (*resource.Quantity).Add),
		arithmetic("sub", (*resource.Quantity).Sub),
		comparison("compareTo", cel.IntType, func(order types.Int) ref.Val { return order }),
		comparison("isGreaterThan", cel.BoolType, func(order types.Int) ref.Val { return types.Bool(order > 0) }),
		comparison("isLessThan", cel.BoolType, func(order types.Int) ref.Val { return types.Bool(order < 0) }),
		unary("sign", cel.IntType, func(q resource.Quantity) ref.Val { return types.Int(q.Sign()) }),
		unary("asApproximateFloat", cel.DoubleType, func(q resource.Quantity) ref.Val { return types.Double(q.AsApproximateFloat64()) }),
		unary("asInteger", cel.IntType, asInteger),
		unary("isInteger", cel.BoolType, func(q resource.Quantity) ref.Val { return types.Bool(!types.IsError(asInteger(q))) }),
	}
}

// arithmetic declares a method that takes another quantity or an integer.
func arithmetic(name string, do func(*resource.Quantity, resource.Quantity)) cel.EnvOption {
	binding := cel.BinaryBinding(func(a, b ref.Val) ref.Val {
		result := a.(quantity).amount
		do(&result, toQuantity(b).(quantity).amount) // every integer is a quantity
		return quantity{result}
	})
	return cel.Function(name,
		cel.MemberOverload("quantity_"+name, []*cel.Type{quantityType, quantityType}, quantityType, binding),
		cel.MemberOverload("quantity_"+name+"_int", []*cel.Type{quantityType, cel.IntType}, quantityType, binding))
}

// asInteger also takes whole numbers that are held as decimals, such as 1.5Gi.
func asInteger(q resource.Quantity) ref.Val {
	if math.Abs(q.AsApproximateFloat64()) <= math.MaxInt64 && q.CmpInt64(q.Value()) == 0 {
		return types.Int(q.Value())
	}
	return types.NewErr("the quantity %s is no 64-bit integer; use asApproximateFloat", q.String())
}

func toQuantity(v ref.Val) ref.Val {
	var text string
	switch v := v.(type) {
	case quantity:
		return v
	case types.String:
		text = string(v)
	case types.Int, types.Uint, types.Double:
		text = scalarText(v.Value())
	default:
		return types.NewErr("a quantity is a string or a number, not a %s", v.Type().TypeName())
	}
	if isHuge(text) {
		return types.NewErr("a quantity has at most %d characters, and no exponent beyond that", mostDigits)
	}
	q, err := resource.ParseQuantity(text)
	if err != nil {
		return types.NewErr("%q is no quantity, such as 500m or 2Gi", text)
	}
	return quantity{q}
}

// mostDigits keeps arithmetic quick, which for 1e999999999 it is not.
const mostDigits = 1000

func isHuge(text string) bool {
	_, after, _ := strings.Cut(strings.ToLower(text), "e")
	exponent, _ := strconv.Atoi(after) // zero for a suffix such as Ei
	return len(text) > mostDigits || exponent > mostDigits || exponent < -mostDigits
}

// quantity is a Kubernetes quantity as a CEL value.
type quantity struct{ amount resource.Quantity }

func (q quantity) Type() ref.Type { return quantityType }

func (q quantity) Value() any { return q.amount }

func (q quantity) Equal(other ref.Val) ref.Val { return types.Bool(q.Compare(other) == types.IntZero) }

func (q quantity) Compare(other ref.Val) ref.Val {
	o, isQuantity := other.(quantity)
	if !isQuantity {
		return types.MaybeNoSuchOverloadErr(other)
	}
	return types.Int(q.amount.Cmp(o.amount))
}

func (q quantity) ConvertToType(t ref.Type) ref.Val {
	switch t {
	case types.StringType:
		return types.String(q.amount.String())
	case types.TypeType:
		return quantityType
	}
	return types.NewErr("a quantity cannot become a %s", t.TypeName())
}

func (q quantity) ConvertToNative(t reflect.Type) (any, error) {
	return nil, fmt.Errorf("a quantity cannot become a %v", t)
}

package testtool

import "testing"

func TestCheck(t *testing.T) {
	const text = "\t%12 = OpTypeInt 32 0\n\t%1 = OpTypeVoid\n\t%3 = OpConstant   %12 7\n\t%4 = OpConstant %12 8\n"
	for checks, matches := range map[string]bool{
		"no directive":           false,
		"; CHECK:":               false,
		"; CHECK-NXT: OpTypeInt": false,
		"; CHECK: OpTypeInt\n; CHECK: OpTypeVoid":                                    true,
		"; CHECK: OpTypeVoid\n; CHECK: OpTypeInt":                                    false,
		"; CHECK: OpTypeInt\n; CHECK-NEXT: OpTypeVoid":                               true,
		"; CHECK: OpTypeInt\n; CHECK-NEXT: OpConstant":                               false,
		"; CHECK: OpTypeInt\n; CHECK-SAME: 32":                                       true,
		"; CHECK: OpTypeInt\n; CHECK-SAME: Void":                                     false,
		"; CHECK: OpTypeVoid\n; CHECK-NOT: OpTypeInt":                                true,
		"; CHECK: OpTypeVoid\n; CHECK-NOT: OpConstant":                               false,
		"; CHECK-NOT: OpTypeVoid\n; CHECK: OpConstant":                               false,
		"; CHECK: %[[#t:]] = OpTypeInt\n; CHECK: %[[#]] = OpConstant %[[#t]] 7":      true,
		"; CHECK: %[[#t:]] = OpTypeVoid\n; CHECK: OpConstant %[[#t]]":                false,
		"; CHECK: [[t:%[0-9]+]] = OpTypeInt\n; CHECK: OpConstant [[t]] {{[0-9]{1}}}": true,
		"; CHECK: [[unbound]]":                                                       false,
		"; CHECK: OpTypeInt 32{{$}}":                                                 false,
		"; CHECK: {{^}} %1 = OpTypeV":                                                true,
		"; CHECK-DAG: OpTypeVoid\n; CHECK-DAG: OpTypeInt\n; CHECK: OpConstant":       true,
		"; CHECK-DAG: OpTypeVoid\n; CHECK-DAG: OpTypeVoid":                           false,
		"; CHECK-DAG: OpConstant\n; CHECK-DAG: OpTypeInt\n; CHECK: OpTypeVoid":       false,
	} {
		if err := Check(text, checks, "CHECK"); (err == nil) != matches {
			t.Errorf("%q: got %v, want a match: %v", checks, err, matches)
		}
	}
}

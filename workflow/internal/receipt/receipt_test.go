package receipt_test

import (
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/workflow/internal/receipt"
)

func TestReadTakesFormatOneAndSaysWhatElseIsWrong(t *testing.T) {
	id := `"` + strings.Repeat("a", 40) + `"`
	for content, code := range map[string]string{
		`{"format":1,"files":{"a b/中.go":` + id + `,"gone":null},"laterKey":1}`: "",
		"\uFEFF{\r\n\"format\":1,\"files\":{}}\r\n":                             "",
		`{"format":2,"files":7}`:                                                "RECEIPT_NEWER",
		``:                                                                      "RECEIPT_INVALID",
		`null`:                                                                  "RECEIPT_INVALID",
		`{"format":"1","files":{}}`:                                             "RECEIPT_INVALID",
		`{"format":1}`:                                                          "RECEIPT_INVALID",
		`{"format":1,"files":{"a":"HEAD:a"}}`:                                   "RECEIPT_INVALID",
		`{"format":1,"files":{"/etc/a":null}}`:                                  "RECEIPT_INVALID",
		`{"format":1,"files":{"a/../../b":null}}`:                               "RECEIPT_INVALID",
		`{"format":1,"files":{"..\\b":null}}`:                                   "RECEIPT_INVALID",
		`{"format":1,"files":{"C:\\b":null}}`:                                   "RECEIPT_INVALID",
		`{"format":1,"files":{},"checks":[{}]}`:                                 "RECEIPT_INVALID",
		`{"format":1,"files":{},"checks":[{"argv":["a"],"cwd":".."}]}`: "RECEIPT_INVALID",
	} {
		root := files.Dir(t.TempDir())
		if err := root.Replace("c/"+receipt.FileName, []byte(content)); err != nil {
			t.Fatal(err)
		}
		found, err := receipt.Read(root, "c")
		if code == "" && found == nil || code != "" && !fault.Is(err, code) {
			t.Errorf("%s gives %v, want %q", content, err, code)
		}
	}
}

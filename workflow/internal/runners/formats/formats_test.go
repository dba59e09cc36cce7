package formats_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"comet/workflow/internal/runners/formats"
)

func read(report string) ([]string, error) {
	var lines []string
	stopped, err := formats.Read(strings.NewReader(report), func(c formats.Case) error {
		if c.Broken {
			c.Status = "broken"
		}
		lines = append(lines, fmt.Sprintf("%s|%s|%s|%s", c.Status, c.Suite, c.Name, strings.TrimSpace(c.Output)))
		return nil
	})
	if stopped {
		lines = append(lines, "stopped")
	}
	return lines, err
}

func TestReports(t *testing.T) {
	for name, c := range map[string]struct {
		report string
		want   []string
	}{
		"JUnit": {`<?xml version="1.0"?>
<testsuites><testsuite name="outer"><properties><property name="a" value="b"/></properties>
  <testcase classname="shop.Cart" name="半 &quot;a&quot;&#10;b"/>
  <testcase name="fails"><failure message="1 != 2"><![CDATA[at <here>]]></failure><error>later</error></testcase>
  <testsuite name="inner"><testcase name="skips"><skipped message="not today"/></testcase></testsuite>
  <testcase name="flaky"><flakyFailure message="once"><stackTrace>x</stackTrace></flakyFailure></testcase>
  <testcase name="off" status="notrun"><system-out>` + "\x1b" + `[31m</system-out></testcase>
  <testcase classname="" name="tests.test_a"><error message="collection failure"/></testcase>
  <error message="died"/>
</testsuite></testsuites>`, []string{
			"passed|shop.Cart|半 \"a\"\nb|", "failed|outer|fails|1 != 2\nat <here>",
			"skipped|outer > inner|skips|not today",
			"passed|outer|flaky|", "skipped|outer|off|", "broken|tests.test_a|tests.test_a|collection failure",
			"broken|outer||died",
		}},
		"JUnit without tests": {"<testsuites/>", nil},
		"TAP": {`TAP version 14
1..6
ok 1 - 半 \# skip issue #4
not ok 2 fails
  ---
  message: |
    ok 9 - not a test
  ...
okay, some output
ok 3 - skips # skip not today
not ok 4 - later # TODO soon
# Subtest: outer
    not ok 1 - inner
    # got 1
    1..1
not ok 5 - outer # time=3ms
ok 6
`, []string{
			"passed||半 # skip issue #4|", "failed||fails|message: |\n  ok 9 - not a test", "skipped||skips|not today",
			"skipped||later|soon", "failed||outer|", "failed||outer > inner|got 1", "passed||6|",
		}},
		"TAP streams in a row": {"ok 1 a\n1..1\nok 1 b\n1..1\n", []string{"passed||a|", "passed||b|"}},
		"TAP that bails out":   {"1..3\nok 1 a\nBail out! no database\n", []string{"passed||a|", "stopped"}},
		"TAP without tests":    {"1..0 # SKIP all\n", nil},
	} {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(c.report)
		if err != nil {
			t.Fatal(err)
		}
		for _, saved := range []string{c.report, "\uFEFF\n" + strings.ReplaceAll(c.report, "\n", "\r\n"), utf16} {
			got, err := read(saved)
			if diff := cmp.Diff(c.want, got); diff != "" || err != nil {
				t.Errorf("%s: %v\n%s", name, err, diff)
			}
		}
	}
}

func TestLatin1(t *testing.T) {
	got, err := read("<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase name='caf\xe9'/></testsuite>")
	if diff := cmp.Diff([]string{"passed||café|"}, got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestBadReports(t *testing.T) {
	for report, cutOff := range map[string]bool{
		"":                                     true,
		`<?xml version="1.0"?>`:                true,
		`<testsuite><testcase name="a"/>`:      true,
		`<testsuite><testcase na`:              true,
		"1..2\nok 1\n":                         true,
		"ok 1\nok 2\n":                         true,
		"1..1\nok 1\nTAP version 13\nok 1\n":   true,
		"1..1\nok 1\nok 2\n":                   false,
		`{"tests": []}`:                        false,
		"<html></html>":                        false,
		"<testsuite></testcase></testsuite>":   false,
		strings.Repeat("<testsuite>", 100_000): false,
	} {
		if _, err := read(report); err == nil || errors.Is(err, formats.ErrCutOff) != cutOff {
			t.Errorf("%.40q: got %v, want an error that is cut off: %v", report, err, cutOff)
		}
	}
}

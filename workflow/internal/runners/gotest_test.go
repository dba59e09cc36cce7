package runners_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"comet/workflow/internal/runners"
)

func cartTests() []string {
	return []string{
		"passed shop/cart: TestPasses", "skipped shop/cart: TestSkips", "failed shop/cart: TestTable",
		"passed shop/cart: TestTable/半_(a|b)", "failed shop/cart: TestTable/a/b",
		"failed shop/cart: TestTable/a/b/deep",
		"failed shop/cart: Example",
	}
}

func priceTests() []string {
	return []string{"passed shop/price: TestOne", "passed shop/price: TestTwo", "passed shop/price: TestTwo/later"}
}

func TestGoShowsWhatItWouldHave(t *testing.T) {
	t.Parallel()
	s := unpack(t, "go")
	all := slices.Concat(cartTests(), priceTests(), []string{"broken shop/unbuilt"})
	s.same(words("go test -v ./...")...).has(all...)
	s.same(words("go test -C cart")...).has(cartTests()...)
	s.same(words("go -C price test")...).has(priceTests()...)
	s.same(words("go test ./price -run Nothing")...).has()
	s.same(words("go test ./absent")...).has("broken ./absent")

	o := s.same(words("go test ./...")...).has(all...)
	o.failsAt("TestTable/a/b/deep", "cart/cart_test.go:20", "got 1,\n    want 2")
	equal(t, "a subtest", runners.Test{
		Suite: "shop/cart", Name: "TestTable/半_(a|b)", Status: runners.Passed, Group: "TestTable",
		File: "cart/cart_test.go", Dir: "cart",
	}, o.test("TestTable/半_(a|b)"))
	equal(t, "a skip's reason", "cart_test.go:14: not today", o.test("TestSkips").Output)
	equal(t, "a build error's place", "unbuilt/unbuilt_test.go:5", o.Broken[0].Place)

	s.run(runners.Request{Argv: words("go test ./price")})
	cached := s.run(runners.Request{Argv: words("go test ./price")}).has(priceTests()...)
	equal(t, "a cached run", "ok  \tshop/price\t(cached)\n", cached.stdout)

	own := s.run(runners.Request{Argv: words("go test -json ./price")}).has(priceTests()...)
	if !strings.HasPrefix(own.stdout, `{"Time"`) {
		t.Errorf("the user's own -json became %q", own.stdout)
	}
}

func TestGoRunsThatEndOddly(t *testing.T) {
	t.Parallel()
	s := unpack(t, "go")
	odd := func(how, flags string) outcome {
		return s.run(runners.Request{Argv: words("env ODD=" + how + " go test ./_odd " + flags)})
	}
	const failed, waits, last = "failed shop/_odd: TestOdd", "passed shop/_odd: TestWaits", "passed shop/_odd: TestLast"
	odd("leave", "-count=1").has()
	odd("leak", "-count=1").has("passed shop/_odd: TestOdd", waits, last, "broken shop/_odd")
	odd("exit", "").has(failed, "partial")
	odd("hang", "-timeout=1s").has(failed, "partial")
	odd("flaky", "-count=2").has(failed, waits, last).failsAt("TestOdd", "_odd/odd_test.go:35", "the first time")
	odd("flaky", "-failfast").has(failed, waits, "partial")
	s.run(runners.Request{Argv: words("env ODD=flaky go test -failfast ./_odd"), KeepGoing: true}).
		has(failed, waits, last)
	s.same(words("env ODD=panic go test ./_odd")...).has(failed, "partial").
		failsAt("TestOdd", "_odd/odd_test.go:28", "boom")
}

func TestGoNarrowing(t *testing.T) {
	t.Parallel()
	s := unpack(t, "go")
	price := []string{"price/price_test.go"}
	later := []runners.Test{{Suite: "shop/price", Name: "TestTwo/later", Dir: "price"}}
	s.run(runners.Request{Argv: words("go test ./..."), Tests: later}).has(priceTests()[1:]...)

	var many []runners.Test
	for i := range 20_000 {
		many = append(many, runners.Test{Name: fmt.Sprint("TestNumber", i), Dir: "price"})
	}
	for _, c := range []struct {
		command string
		request runners.Request
		want    string
	}{
		{"go test -race ./... -count 1", runners.Request{Files: price}, "go test -race ./price -count 1 -json"},
		{"go test shop/...", runners.Request{Files: []string{"price/testdata/x.json"}}, "go test shop/price -json"},
		{"go test ./cart", runners.Request{Files: price}, "go test ./cart -json"},
		{"go test ./...", runners.Request{Files: []string{"_odd/odd_test.go"}}, "go test ./... -json"},
		{"go test ./...", runners.Request{Files: []string{"gone/gone_test.go"}}, "go test ./... -json"},
		{"go test ./...", runners.Request{Files: []string{"tests/helper.go", price[0]}}, "go test ./... -json"},
		{"go test -run One ./...", runners.Request{Tests: later}, "go test -run One ./price -json"},
		{"env GOFLAGS=-run=One go test ./...", runners.Request{Tests: later},
			"env GOFLAGS=-run=One go test ./price -json"},
		{"go test ./... -args x", runners.Request{Tests: later}, "go test ./price -json -run=^(TestTwo)$ -args x"},
		{"go test ./...", runners.Request{Tests: many}, "go test ./price -json"},
	} {
		c.request.Argv = words(c.command)
		equal(t, c.command, c.want, strings.Join(s.prepare(c.request).Argv, " "))
	}
}

package runners_test

import (
	"testing"

	"comet/workflow/internal/runners"
)

func TestCargo(t *testing.T) {
	t.Parallel()
	need(t, "cargo")
	s := unpack(t, "cargo")
	s.env = append(s.env, "CARGO_NET_OFFLINE=true", "RUSTFLAGS=-Cdebuginfo=0")
	const failed, price = "failed src/lib.rs: cart::tests::fails", "passed tests/price.rs: one"
	const skipped, panics = "skipped src/lib.rs: cart::tests::skips", "passed src/lib.rs: cart::tests::panics"
	plain := words("cargo test")

	o := s.run(runners.Request{Argv: plain, KeepGoing: true}).
		has(failed, skipped, panics, price, "passed src/lib.rs: doc one")
	o.failsAt("cart::tests::fails", "src/cart.rs:6", "left: 1")
	equal(t, "a module's file", "src/cart.rs", o.test("cart::tests::skips").File)
	equal(t, "a skip's reason", "not today", o.test("cart::tests::skips").Output)

	s.run(runners.Request{Argv: plain}).has(failed, skipped, panics, "partial")
	s.same(words("cargo test --test price")...).has(price)
	s.run(runners.Request{Argv: plain, Files: []string{"tests/price.rs"}}).has(price)
	s.run(runners.Request{Argv: plain, Tests: []runners.Test{o.test("cart::tests::panics")}}).has(panics)
	s.run(runners.Request{Argv: words("cargo test --lib skips"), Tests: []runners.Test{o.test("one")}}).has(skipped)
	s.run(runners.Request{Argv: words("env LEAVE=1 cargo test --test price")}).isInvalid("cut off")

	s.write("tests/price.rs", "#[test]\nfn two() { my_shop::two(); }\n")
	o = s.run(runners.Request{Argv: plain}).has("broken tests/price.rs", "partial")
	equal(t, "a compiler error's place", "tests/price.rs:2", o.Broken[0].Place)
}

func TestCargoWorkspace(t *testing.T) {
	t.Parallel()
	need(t, "cargo")
	s := unpack(t, "")
	s.write("Cargo.toml", "[workspace]\nmembers = ['crates/*']\nresolver = '2'\n")
	for _, name := range []string{"a", "b"} {
		s.write("crates/"+name+"/Cargo.toml", "[package]\nname = '"+name+"'\nversion = '1.0.0'\nedition = '2021'\n")
		s.write("crates/"+name+"/src/lib.rs", "")
		s.write("crates/"+name+"/tests/all.rs", "#[test]\nfn works() {}\n")
	}
	s.run(runners.Request{Argv: words("cargo test --offline")}).
		has("passed crates/a/tests/all.rs: works", "passed crates/b/tests/all.rs: works")
}

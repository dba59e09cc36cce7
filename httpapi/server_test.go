package httpapi

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"comet/engine/access"
	"comet/engine/project"
	"comet/engine/store"
)

func TestThePageAndTheRoutesAgree(t *testing.T) {
	page := must(os.ReadFile("../docs/http-api.md"))
	shared, human, _ := strings.Cut(string(page), "## Human routes")
	var documented, served []string
	for _, part := range []string{shared, human} {
		for _, match := range regexp.MustCompile("`(GET|POST) /api/([a-z/-]+)").FindAllStringSubmatch(part, -1) {
			documented = append(documented, fmt.Sprint(match[1], " ", match[2], ", for agents: ", part == shared))
		}
	}
	for _, r := range new(site).routes() {
		served = append(served, fmt.Sprint(r.method, " ", r.path, ", for agents: ", r.forAgents))
	}
	slices.Sort(documented)
	slices.Sort(served)
	if diff := cmp.Diff(slices.Compact(documented), served); diff != "" {
		t.Errorf("-documented +served:\n%s", diff)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestManyPagesAtOnce is in one process, so that the race detector sees the server.
func TestManyPagesAtOnce(t *testing.T) {
	p := must(project.Find(t.TempDir(), func(string) string { return "" }))
	db := must(store.Open(t.Context(), p))
	defer db.Close()
	login := must(access.NewLogin(t.Context(), db))
	cookie := &http.Cookie{Name: "comet-" + p.ID(), Value: must(access.SignIn(t.Context(), db, login))}
	listener := must(Listen(t.Context(), 0))
	find := func(string) (*project.Project, error) { return p, nil }
	shared := &Shared{Identity: NewIdentity("test"), Secret: "secret", Find: find}
	ended := make(chan error, 1)
	go func() { ended <- shared.Serve(t.Context(), listener) }()

	send := func(ctx context.Context, host, method, path, body string) *http.Response {
		address := "http://" + listener.Addr().String() + path
		request := must(http.NewRequestWithContext(ctx, method, address, strings.NewReader(body)))
		request.Host = fmt.Sprint(host, ":", Port(listener))
		request.Header.Set("Content-Type", "application/json")
		request.AddCookie(cookie)
		if isLoopback(host) {
			request.Header.Set("Authorization", "Bearer secret")
		}
		response := must((&http.Transport{DisableKeepAlives: true}).RoundTrip(request))
		if response.StatusCode != http.StatusOK {
			t.Errorf("%s: %s", path, must(io.ReadAll(response.Body)))
		}
		return response
	}
	call := func(host, method, path, body string) string {
		response := send(t.Context(), host, method, path, body)
		defer response.Body.Close()
		return string(must(io.ReadAll(response.Body)))
	}

	direct := make([]string, 8)
	var pages sync.WaitGroup
	for page := range direct {
		pages.Go(func() {
			direct[page] = call("127.0.0.1", http.MethodPost, DirectPath+"?name=p", "")
			for range 3 {
				stream := send(t.Context(), "p.localhost", http.MethodGet, "/api/events", "")
				lines := bufio.NewScanner(stream.Body)
				for _, dirty := range []bool{true, false} {
					for lines.Scan() && lines.Text() != "event: state" {
						continue
					}
					presence := fmt.Sprintf(`{"clientId":"page%d","dirty":%t}`, page, dirty)
					call("p.localhost", http.MethodPost, "/api/presence", presence)
				}
				for _, path := range []string{"outline", "needs", "board", "sessions", "overview"} {
					call("p.localhost", http.MethodGet, "/api/"+path, "")
				}
				_ = stream.Body.Close()
			}
		})
	}
	pages.Wait()
	if len(slices.Compact(direct)) != 1 {
		t.Errorf("one project got several ports: %v", direct)
	}
	open := send(t.Context(), "p.localhost", http.MethodGet, "/api/events", "")
	defer open.Body.Close()
	call("127.0.0.1", http.MethodPost, StopPath, "")
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

package launcher

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"strconv"
	"time"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/httpapi"
)

// identityAt asks who answers under a host name.
func (i instance) identityAt(ctx context.Context, host string) (httpapi.Identity, error) {
	var answer httpapi.Identity
	err := i.ask(ctx, http.MethodGet, host, httpapi.HealthPath, &answer)
	return answer, err
}

// verify fails unless a host name leads to this server and that project.
func (i instance) verify(ctx context.Context, host, projectID string) error {
	answer, err := i.identityAt(ctx, host)
	if err != nil {
		return err
	}
	if answer.Instance != i.Instance || answer.ProjectID != projectID {
		return fault.New("PROJECT_MISMATCH", "%s leads to another project", host).
			Hint("Run `comet workbench --diagnose`, or choose another --name.")
	}
	return nil
}

// openDirect returns the port on which the server offers a project without its name.
func (i instance) openDirect(ctx context.Context, name string) (int, error) {
	var opened httpapi.Direct
	err := i.ask(ctx, http.MethodPost, loopback, httpapi.DirectPath+"?name="+name, &opened)
	return opened.Port, err
}

// askToStop may be refused, for a draft's sake.
func (i instance) askToStop(ctx context.Context) error {
	return i.ask(ctx, http.MethodPost, loopback, httpapi.StopPath, new(struct{}))
}

// ask calls the server on loopback, whatever the host name would resolve to.
func (i instance) ask(ctx context.Context, method, host, path string, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, origin(loopback, i.Port)+path, nil)
	if err != nil {
		return err
	}
	request.Host = net.JoinHostPort(host, strconv.Itoa(i.Port))
	if method == http.MethodPost {
		request.Header.Set("Authorization", "Bearer "+i.Secret)
	}
	transport := &http.Transport{DisableKeepAlives: true} // no proxy, no redirects
	response, err := transport.RoundTrip(request)
	if err != nil {
		return unavailable("the workbench does not answer: %v", err)
	}
	defer response.Body.Close()
	return i.decodeAnswer(response, answer)
}

func (i instance) decodeAnswer(response *http.Response, answer any) error {
	notAWorkbench := unavailable("the program on port %d is not a comet workbench", i.Port)
	raw, err := files.ReadAll("the workbench's answer", response.Body, files.MaxSettings)
	if err != nil {
		return notAWorkbench
	}
	var refusal struct{ Error *fault.Error }
	if json.Unmarshal(raw, &refusal) == nil && refusal.Error != nil {
		return refusal.Error
	}
	if response.StatusCode != http.StatusOK || json.Unmarshal(raw, answer) != nil {
		return notAWorkbench
	}
	return nil
}

func unavailable(format string, args ...any) error {
	return fault.New("UNAVAILABLE", format, args...).Hint("Run `comet workbench --diagnose`.")
}

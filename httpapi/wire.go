package httpapi

import (
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// statusOf is the one place that maps an error code to an HTTP status.
func statusOf(code string) int {
	is := func(codes ...string) bool { return slices.Contains(codes, code) }
	switch {
	case is(fault.Internal):
		return http.StatusInternalServerError
	case is("UNAUTHORIZED"):
		return http.StatusUnauthorized
	case is("FORBIDDEN", "FORBIDDEN_WORK_ITEM", "HOST_REJECTED", "ORIGIN_REJECTED", "UNKNOWN_SESSION", "INVALID_PATH", "SQL_READ_ONLY"):
		return http.StatusForbidden
	case is("UNKNOWN_VIEW") || strings.HasSuffix(code, "NOT_FOUND"):
		return http.StatusNotFound
	case strings.HasSuffix(code, "TOO_LARGE"):
		return http.StatusRequestEntityTooLarge
	case is("CONTENT_TYPE"):
		return http.StatusUnsupportedMediaType
	case is("RECOVERY_REQUIRED", "DISK_FULL", "SCHEMA_NEWER", "MEMORY_UNAVAILABLE", fault.Timeout) || strings.HasPrefix(code, "DATABASE_"):
		return http.StatusServiceUnavailable
	case is(fault.Usage, "SESSION_REQUIRED", "INITIALIZATION_REQUIRED", "CONFIRM_JOURNAL_GAP") || strings.Contains(code, "INVALID"):
		return http.StatusBadRequest
	}
	return http.StatusConflict
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text.Encode(v)) // a client that has gone needs no answer
}

func writeError(w http.ResponseWriter, err error) {
	failure := fault.From(err)
	writeJSON(w, statusOf(failure.Code), struct {
		Error *fault.Error `json:"error"`
	}{failure})
}

// body decodes a POST. Requiring JSON's media type keeps another site's form from posting here.
func body[T any](r *request) (decoded T, err error) {
	if mediaType, _, _ := mime.ParseMediaType(r.Request().Header.Get("Content-Type")); mediaType != "application/json" {
		return decoded, fault.New("CONTENT_TYPE", "the body must be application/json").Hint("Set the Content-Type header.")
	}
	raw, err := files.ReadAll("the request", r.Request().Body, files.MaxRequest)
	if fault.Is(err, "TOO_LARGE") {
		// A client that is still sending would see a broken connection instead of the reason.
		_, _ = io.CopyN(io.Discard, r.Request().Body, 16*files.MaxRequest)
		return decoded, fault.New("BODY_TOO_LARGE", "a request is at most 16 MiB").Hint("Send less at once.")
	}
	if err == nil {
		err = text.JSON("the request", raw, &decoded)
	}
	return decoded, err
}

func get[T any](path string, run func(*request) (T, error)) route {
	return route{method: http.MethodGet, path: path, run: func(r *request) (any, error) { return run(r) }}
}

func post[In, Out any](path string, run func(*request, In) (Out, error)) route {
	return route{method: http.MethodPost, path: path, run: func(r *request) (any, error) {
		input, err := body[In](r)
		if err != nil {
			return nil, err
		}
		return run(r, input)
	}}
}

func (r route) shared() route {
	r.forAgents = true
	return r
}

// number reads an optional whole number from the query.
func (r *request) number(name string, fallback int) (int, error) {
	if r.QueryParam(name) == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(r.QueryParam(name))
	if err != nil {
		return 0, fault.New("INVALID_ARGUMENT", "%s must be a whole number", name).Hint("Correct the query.")
	}
	return n, nil
}

// named is an answer of one field, such as {"sessions": [...]}.
func named[T any](name string, value T, err error) (map[string]T, error) {
	return map[string]T{name: value}, err
}

// nothing is the body of a POST that takes no input.
type nothing struct{}

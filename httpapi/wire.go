package httpapi

import (
	"io"
	"mime"
	"net/http"
	"strconv"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// object is an answer that needs no type of its own, such as {"sessions": [...]}.
type object map[string]any

// nothing is the body of a POST that takes no input, or an answer that has nothing to say.
type nothing struct{}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text.Encode(v)) // a client that has gone needs no answer
}

func writeError(w http.ResponseWriter, err error) {
	failure := fault.From(err)
	writeJSON(w, fault.HTTPStatus(failure.Code), object{"error": failure})
}

// decodeBody reads a POST. Requiring JSON's media type keeps another site's form from posting here.
func (r *request) decodeBody(into any) error {
	mediaType, _, _ := mime.ParseMediaType(r.Request().Header.Get("Content-Type"))
	if mediaType != "application/json" {
		return fault.New("CONTENT_TYPE", "the body must be application/json").Hint("Set the Content-Type header.")
	}
	raw, err := files.ReadAll("the request", r.Request().Body, files.MaxRequest)
	if fault.Is(err, "TOO_LARGE") {
		// A client that is still sending would see a broken connection instead of the reason.
		_, _ = io.CopyN(io.Discard, r.Request().Body, 16*files.MaxRequest)
		return fault.New("BODY_TOO_LARGE", "a request is at most 16 MiB").Hint("Send less at once.")
	}
	if err != nil {
		return err
	}
	return text.JSON("the request", raw, into)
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

// limit reads how many entries of a list are wanted.
func (r *request) limit(fallback int) (int, error) {
	const most = 10_000
	n, err := r.number("limit", fallback)
	if err == nil && (n < 1 || n > most) {
		return 0, fault.New("INVALID_ARGUMENT", "limit must be from 1 to %d", most).Hint("Correct the query.")
	}
	return n, err
}

// flag reads an optional switch from the query.
func (r *request) flag(name string) bool {
	value := r.QueryParam(name)
	return value != "" && value != "0" && value != "false"
}

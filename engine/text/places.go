package text

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
)

// JSONPlace is where a value stands in a JSON text.
type JSONPlace struct {
	Path  []string // the keys and indexes that lead to it; valid until the next place
	IsKey bool     // whether the path ends in a key
	Line  int
}

// JSONPlaces yields the place of every value inside a JSON text, repeated keys too.
// It stops without a word at an error, and at a value deeper than maxDepth: [JSON] reports those.
func JSONPlaces(raw []byte, maxDepth int) iter.Seq[JSONPlace] {
	return func(yield func(JSONPlace) bool) {
		data, err := Decode("", raw)
		if err != nil {
			return
		}
		w := placeWalker{decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1, maxDepth: maxDepth}
		if token, ok := w.next(); ok {
			w.walk(token, nil, yield)
		}
	}
}

type placeWalker struct {
	decoder                *json.Decoder
	data                   []byte
	offset, line, maxDepth int
}

func (w *placeWalker) next() (json.Token, bool) {
	token, err := w.decoder.Token()
	if err != nil {
		return nil, false
	}
	end := int(w.decoder.InputOffset())
	w.line += bytes.Count(w.data[w.offset:end], []byte("\n"))
	w.offset = end
	return token, true
}

// walk visits what is inside the value that starts with opening.
func (w *placeWalker) walk(opening json.Token, path []string, yield func(JSONPlace) bool) bool {
	isObject := opening == json.Delim('{')
	if !isObject && opening != json.Delim('[') {
		return true
	}
	for index := 0; w.decoder.More(); index++ {
		token, ok := w.next()
		if !ok || len(path) == w.maxDepth {
			return false
		}
		step, line := strconv.Itoa(index), w.line
		if isObject {
			step, _ = token.(string)
			token, ok = w.next()
		}
		place := JSONPlace{Path: append(path, step), IsKey: isObject, Line: line}
		if !ok || !yield(place) || !w.walk(token, place.Path, yield) {
			return false
		}
	}
	_, ok := w.next()
	return ok
}

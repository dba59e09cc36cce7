package text

// Distance counts the letters to insert, delete or replace to turn one text into another.
// It takes quadratic time, so give it names and not documents.
func Distance(from, to string) int {
	target := []rune(to)
	row := make([]int, len(target)+1)
	for j := range row {
		row[j] = j
	}
	for i, letter := range []rune(from) {
		diagonal := row[0]
		row[0] = i + 1
		for j, other := range target {
			replaced := diagonal
			if letter != other {
				replaced++
			}
			diagonal = row[j+1]
			row[j+1] = min(replaced, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(target)]
}

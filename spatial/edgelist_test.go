package spatial_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agon/agon/spatial"
)

// edgeNames lists a graph's edges, and its nodes that have none.
func edgeNames(g *spatial.Graph) string {
	var list []string
	for i := range g.Nodes() {
		if g.Degree(i) == 0 {
			list = append(list, g.Name(i))
		}
		for _, j := range g.Neighbors(i) {
			if i < j {
				list = append(list, fmt.Sprintf("%s-%s", g.Name(i), g.Name(j)))
			}
		}
	}
	return strings.Join(list, " ")
}

func TestEdgeLists(t *testing.T) {
	for want, texts := range map[string][]string{
		"1-2 1-10 2-10": {
			"1 2\n2 10\n10 1",
			"10 2 {}\n2 1 {'weight': 3, 'note': \"a,b;c\"}\n1 10 {}\n",
			"1,2,{'weight': 3, 'x': 1}\n2,10,{}\n1,10,{}\n",
			"# Nodes: 3 Edges: 6\n# FromNodeId\tToNodeId\n1\t2\n2\t1\n2\t10\n10 1\n1\t1\n",
			"% sym unweighted\n1 2\t5\n2 10\t1\n1 10\t1 \n",
			"1 2 0,5\n2 10 1,5\n1 10 2,5\n",
			"Source;Target;Weight\r\n1;2;0,5\r\n;;\r\n2;10;1,5\r\nSource;Target;Weight\r\n1;10;2\r\n",
			"\ufeffId,Label,Target,Source\n0,\"two\nlines, \"\"quoted\"\"\",1,2\n1,,2,10\n2,,10,1\n",
			"My network\nMarch, 2020\n\n,from,to\n,1,2\n,2,10\n,1,10\n",
			",0,1\n0,1,2\n1,2,10\n2,1,10\n",
			"\"from\" \"to\"\n\"1\" 1 2\n\"2\" 2 10\n\"3\" 1 10\n",
			"```csv\nsource,target\n(id),(id)\n1E+00,２\n2,10\n1,10\n```\n",
			"sep=|\nwho|whom\n1|2\n2|10\n1|10\n",
			"1.0e+00 2.0e+00\n2.0 1.0e+01\n1 10 # the last\n",
			"1, 2 # the first\n 2 ,10\n'1','10'\n",
			"\xff\xfe1\x00 \x002\x00\n\x002\x00 \x001\x000\x00\n\x001\x00 \x001\x000\x00",
		},
		"Ann Lee-Bo Bo-O'Neil": {
			"Ann Lee,Bo\nBo,O'Neil\n",
			"Ann Lee\t\tBo\nBo\tO'Neil\t\n",
			"\"Ann Lee\" Bo 1\nBo O'Neil 2\n",
			"node1,node2\nAnn Lee,Bo\nBo,O'Neil\n",
			"person,friend,years\nAnn Lee,Bo,3\nBo,O'Neil,4\n",
		},
		"(0, 0)-(0, 1) (0, 0)-(1, 0)":    {"(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}\n"},
		"#go-#rust #go-c":                {"Source,Target\n#go,#rust\n# a comment, too\nc,#go\n"},
		"Al-Nan":                         {"Al Nan"},
		"V1-V2 V3-V4":                    {"V1 V2\nV3 V4\n"},
		"a-b c-d d-e":                    {"a b\nc d\nd e\n"},
		"ann-bob cy-dan dan-eve fay-gus": {"ann bob\ncy dan\ndan eve\nfay gus\n"},
		"a-b c":                          {"a b\nc c\n"},
		"0-1 0-2 0-3":                    {"1 0 1\n2 0 1\n3 0 1\n"},
	} {
		for _, text := range texts {
			g, err := spatial.ParseGraph(t.Context(), "edges", []byte(text))
			if err != nil {
				t.Errorf("%q: %v", text, err)
			} else if got := edgeNames(g); got != want {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestBadEdgeLists(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "edges: the file has no edge",
		"source,target\n":                    "edges: the file has no edge",
		"1 1\n":                              "edges: the file has no edge",
		"# adjacency\n0 1 2\n1 2\n2\n":       "adjacency list",
		"from,to,note\n1,2,\"a\nb\"\n3,,c\n": `edges:4: "3,,c" is not an edge`,
		"a,b\n\"c,d\n":                       "edges:2: a quotation mark is never closed",
		"\"a,b\nc,d\",e\n":                   "edges:1: a node's name runs on",
		"a b {}\nAnn Lee b {}\n":             "edges:2: a node's name has a space",
		"0 1 1\n1 0 0\n1 0 0\n":              "an adjacency matrix",
		";A;B;C\nA;0;1;1\nB;1;0;0\nC;1;0;0":  "an adjacency matrix",
		"0 2 3 0\n2 0 0 1\n3 0 0 0\n0 1 0 0": "an adjacency matrix",
		"1,2\n2,NA\n":                        `edges:2: "NA" stands for a missing node`,
		"0 1\n1 {}\n1 0\n":                   `edges:2: "1" is not an edge`,
		"graph [\n node [\n id 0\n ]\n]":     "GML",
		"graph g {\n a -- b\n}":              "DOT",
		"<?xml version='1.0'?>\n<graphml/>":  "GraphML",
	} {
		_, err := spatial.ParseGraph(t.Context(), "edges", []byte(text))
		wantBadInput(t, err, want)
	}
}

func FuzzEdgeList(f *testing.F) {
	f.Add(",a,b\n0,\"x\",(1, 2) # c\n1\t'y' {}")
	f.Fuzz(func(t *testing.T, text string) {
		if g, err := spatial.ParseGraph(t.Context(), "edges", []byte(text)); err != nil {
			wantBadInput(t, err, "edges")
		} else if g.Nodes() == 0 {
			t.Error("the graph has no nodes")
		}
	})
}

func TestOtherFormatsAreRefusedWithTheCause(t *testing.T) {
	for want, texts := range map[string][]string{
		"row.names = FALSE": {
			"\"V1\" \"V2\"\n\"1\" 10 20\n\"2\" 20 30\n\"3\" 30 10\n",
			"from\tto\n1\t10\t20\n2\t20\t30\n5\t30\t10\n",
			"\"a\" \"b\" \"w\"\n\"1\" \"ann\" \"bob\" 2\n\"2\" \"bob\" \"cy\" 1\n",
			"0,ann,bob\n1,bob,cy\n2,cy,ann\n",
			"0,10,20\n1,20,30\n2,30,10\n",
			" 0 1\n0 1 2\n1 2 3\n2 3 1\n",
			"\"1\" 1 2\n\"2\" 2 3\n\"3\" 3 1\n",
			"\"from\" \"to\"\n\"e1\" \"a\" \"b\"\n\"e2\" \"b\" \"c\"\n\"e3\" \"c\" \"a\"\n",
			"V1 V2\nx 1 2\ny 2 3\nz 3 1\n",
			"index,u,v\n0,5,6\n1,6,7\n2,7,5\n",
		},
		"seems to be a header": {
			"0,1\nann,bob\nbob,cy\ncy,ann\n", "0,1,2\nann,bob,1\nbob,cy,2\n", "0,1\n10,20\n20,30\n", "u,v\nann,bob\nbob,cy\n", "Person,Friend\nann,bob\nbob,cy\n",
			"user_id,friend_id\nann,bob\nbob,cy\n", "Quelle;Ziel\nA;B\nB;C\n", "0,1,2\n1,2,0.5\n2,3,1.0\n3,1,2.5\n",
		},
		"seems to count": {
			"4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n", "4 3\n1 2\n2 3\n3 4\n", "3 3\n0 1\n1 2\n2 0\n", "3 3\na b\nb c\nc a\n",
			"9 5\n1 2\n2 3\n3 4\n4 1\n1 3\n", "3 2\n0 1 0.5\n1 2 0.5\n", "3 2\n0 1\n1 0\n1 2\n2 1\n",
		},
		"DIMACS":    {"c triangle\np edge 3 3\ne 1 2\ne 2 3\ne 3 1\n", "p sp 3 2\na 1 2 7\na 2 3 1\n", "e 1 2\ne 2 3\ne 3 1\n"},
		"relations": {"a pp b\nb pp c\nc pp a\n", "a\tlikes\tb\nb\thates\tc\nc\tlikes\ta\n", "1 pd 2\n1 pd 3\n", "a -> b\nb -> c\n", "a binds b\nb binds c\n", "a pp b c\n"},
		"adjacency list": {
			"1 2 3 4\n2 3\n3 4\n", "0 1 3\n1 0 2\n2 1 3\n3 0 2\n", "ann,bob,cy\nbob,cy,ann\ncy,ann,bob\n", "0: 1 2\n1: 0\n2: 0\n", "1 2\n2 1 3\n3 2\n",
		},
		"adjacency matrix": {
			"0,1,2\n0,1,1\n1,0,0\n1,0,0\n", "name,A,B,C\nA,0,1,1\nB,1,0,0\nC,1,0,0\n", "\"A\" \"B\" \"C\"\n\"A\" 0 1 1\n\"B\" 1 0 0\n\"C\" 1 0 0\n", "0 2 3\n2 0 1\n3 1 0\n",
		},
		"Matrix Market": {
			"%%MatrixMarket matrix coordinate pattern symmetric\n10 10 3\n2 1\n10 1\n10 2\n",
			"%%MatrixMarket matrix coordinate pattern general\n2 3 2\n1 2\n2 3\n",
		},
		"Pajek":     {"% a note\n*Vertices 2\n*Edges\n1 2\n"},
		"bipartite": {"% bip unweighted\n1 1\n1 2\n2 1\n"},
		"unpack it": {"PK\x03\x04\x00\x00\x00"},
		"gzip":      {"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x00\x01"},
	} {
		for _, text := range texts {
			if _, err := spatial.ParseGraph(t.Context(), "edges", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %s", text, err, want)
			}
		}
	}
}

func TestAFormatIsKnownByItsExtension(t *testing.T) {
	const text = "gal4 activates gal1\ngal4 activates gal2\n"
	_, err := spatial.ParseGraph(t.Context(), "yeast.SIF.gz", []byte(text))
	wantBadInput(t, err, "SIF")
	if _, err := spatial.ParseGraph(t.Context(), "yeast.sif", []byte("source relation target\n"+text)); err != nil {
		t.Errorf("with a header: %v", err)
	}
}

func TestUnusedColumnsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		",Unnamed: 0,u,v\n0,0,a,b\n1,1,b,c\n2,2,c,a\n":                               "[Unnamed: 0]",
		"source target\na b 1\nb c 2\nc a 1\n":                                       "[column 3]",
		"1 2\n2 3\n3 1\n":                                                            "[]",
		"1 2 3\n2 3 1\n3 1 2\n":                                                      "[column 3]",
		"a b 0.5\nb c\nc a 2\n":                                                      "[column 3]",
		"1 2 {}\n2 3 {}\n3 1 {}\n":                                                   "[]",
		"1 2 {}\n2 3 {'weight': 2}\n3 1 {}\n":                                        "[the data in braces]",
		"Id,Source,Target,Weight\n0,a,b,1\n1,b,c,1\n2,c,a,2\n":                       "[Id Weight]",
		"who,whom,years\nann,bob,3\nbob,cy,1\ncy,ann,1\n":                            "[years]",
		"\"\",\"V1\",\"V2\"\n\"1\",4,5\n\"2\",5,6\n\"3\",6,4\n":                      "[]",
		"from to w\n\"1\" 4 5 1\n\"2\" 5 6 1\n\"3\" 6 4 2\n":                         "[w]",
		"source target w\n3 2 1\n2 1 1\n1 3 1\n":                                     "[w]",
		"% sym positive\n% 3 3 3\n1 2 1 99\n2 3 1 98\n3 1 2 9":                       "[column 3 column 4]",
		"%%MatrixMarket matrix coordinate pattern symmetric\n3 3 3\n2 1\n3 1\n3 2\n": "[]",
	} {
		g, err := spatial.ParseGraph(t.Context(), "edges", []byte(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := fmt.Sprint(g.UnusedColumns()); got != want || g.Nodes() != 3 || g.Edges() != 3 {
			t.Errorf("%q: got %s, %d nodes and %d edges; want %s and a triangle", text, got, g.Nodes(), g.Edges(), want)
		}
	}
}

func TestGzipIsUnpacked(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, "# Nodes: 3\n1\t2\n2\t3\n3\t1\n")
	w.Close()
	g, err := spatial.ParseGraph(t.Context(), "edges.gz", packed.Bytes())
	if err != nil || edgeNames(g) != "1-2 1-3 2-3" {
		t.Errorf("got %v, %v", g, err)
	}
}

func TestCleanEdgeListsLoad(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		nodes, base, shape := 5+r.IntN(12), r.IntN(2), r.IntN(4)
		name, separator := []string{"%d", "n%d"}[r.IntN(2)], []string{" ", ",", "\t", ";"}[r.IntN(4)]
		weights, edges := r.IntN(3), 0
		var text strings.Builder
		for i := range nodes {
			for j := i + 1; j < nodes; j++ {
				// A path, a star, a ring, or a path with random chords.
				if ![]bool{j == i+1, i == 0, j == i+1 || j-i == nodes-1, j == i+1 || r.IntN(4) == 0}[shape] {
					continue
				}
				fmt.Fprintf(&text, name+separator+name, i+base, j+base)
				for range weights {
					fmt.Fprint(&text, separator, 1+r.IntN(5))
				}
				text.WriteString("\n")
				edges++
			}
		}
		g, err := spatial.ParseGraph(t.Context(), "edges", []byte(text.String()))
		if err != nil || g.Nodes() != nodes || g.Edges() != edges {
			t.Fatalf("%q: %v", text.String(), err)
		}
	}
}

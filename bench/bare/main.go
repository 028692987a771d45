// Command bare is the least that a webhook can do: it reads a request over TLS and allows it.
// The benchmarks measure celfed's webhook against it.
package main

import (
	"io"
	"log"
	"net/http"
	"os"
)

const answer = `{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","response":{"uid":"","allowed":true}}`

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: bare ADDRESS CERTIFICATE KEY")
	}
	log.Fatal(http.ListenAndServeTLS(os.Args[1], os.Args[2], os.Args[3], http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		_, _ = io.Copy(io.Discard, req.Body) // a failure means that the caller has gone
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, answer)
	})))
}

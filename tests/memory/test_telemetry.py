import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.memory.store import AUDIT
from tests.memory.test_download import reply


@pytest.fixture
def traced(store, serve):
    """Runs a command with an OTLP receiver, and returns the attributes of each span by its name."""
    bodies = []

    def answer(request):
        bodies.append(request.rfile.read(int(request.headers["Content-Length"])))
        reply(request, Content_Length="0")

    url = serve(answer)

    def run(*arguments, stdin=""):
        bodies.clear()
        store.repo.run("knowlint", *arguments, stdin=stdin, OTEL_EXPORTER_OTLP_ENDPOINT=url)
        assert b"mina" not in b"".join(bodies)
        resources = (each for body in bodies for each in ExportTraceServiceRequest.FromString(body).resource_spans)
        spans = (span for resource in resources for scope in resource.scope_spans for span in scope.spans)
        return {span.name: {each.key: each.value.ListFields()[0][1] for each in span.attributes} for span in spans}

    return run


def test_each_step_has_a_span_with_no_text_in_it(store, traced):
    spans = traced("memory", "ingest", "-", stdin="Write to mina@example.com")
    spans |= traced("memory", "snapshot") | traced("recall", "mina@example.com")
    assert spans.keys() == {"m5.ingest", "m5.normalize", "m5.snapshot", "m5.index", "m5.recall"}
    names = {"run_id", "kind", "bytes", "latency_ms", "items", "success", "pii.present"}
    assert all(each.keys() == names and each["success"] for each in spans.values())
    assert spans["m5.ingest"]["run_id"] == spans["m5.normalize"]["run_id"] == store.records(AUDIT)[0]["run_id"]
    assert [spans[name]["items"] for name in ("m5.ingest", "m5.index", "m5.recall")] == [1, 1, 1]
    assert all(spans[name]["pii.present"] for name in ("m5.ingest", "m5.normalize", "m5.recall"))


def test_a_refusal_is_a_failed_span(traced):
    assert traced("memory", "promote", "mina")["m5.ingest"]["success"] is False


def test_a_receiver_that_fails_does_not_fail_the_command(store, serve):
    url = serve(lambda request: reply(request, 400, Content_Length="0"))
    assert store.repo.run("knowlint", "memory", "add", "Tea", OTEL_EXPORTER_OTLP_ENDPOINT=url).code == 0

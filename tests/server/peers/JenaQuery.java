import org.apache.jena.query.QueryExecution;
import org.apache.jena.query.ResultSetFormatter;
import org.apache.jena.riot.RDFDataMgr;

/** Usage: JenaQuery DATA.ttl QUERY. Prints JSON results. */
class JenaQuery {
    public static void main(String[] arguments) {
        var data = RDFDataMgr.loadModel(arguments[0]);
        try (var execution = QueryExecution.create(arguments[1], data)) {
            ResultSetFormatter.outputAsJSON(System.out, execution.execSelect());
        }
    }
}

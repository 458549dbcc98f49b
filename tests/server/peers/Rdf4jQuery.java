import java.io.File;
import java.io.IOException;
import org.eclipse.rdf4j.query.resultio.sparqljson.SPARQLResultsJSONWriter;
import org.eclipse.rdf4j.repository.sail.SailRepository;
import org.eclipse.rdf4j.sail.memory.MemoryStore;

/** Usage: Rdf4jQuery DATA.ttl QUERY. Prints JSON results. */
class Rdf4jQuery {
    public static void main(String[] arguments) throws IOException {
        var repository = new SailRepository(new MemoryStore());
        try (var connection = repository.getConnection()) {
            connection.add(new File(arguments[0]));
            connection.prepareTupleQuery(arguments[1]).evaluate(new SPARQLResultsJSONWriter(System.out));
        } finally {
            repository.shutDown();
        }
    }
}

import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.AxiomType;
import org.semanticweb.owlapi.model.OWLOntologyCreationException;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Usage: OwlCounts FILE... Prints what the OWL API finds in each. */
class OwlCounts {
    public static void main(String[] files) throws OWLOntologyCreationException {
        for (String file : files) {
            var ontology = OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(new File(file));
            System.out.printf("%d classes, %d subclass axioms, %d annotations, OWL 2 DL: %b%n",
                    ontology.classesInSignature().count(), ontology.getAxiomCount(AxiomType.SUBCLASS_OF),
                    ontology.getAxiomCount(AxiomType.ANNOTATION_ASSERTION),
                    new OWL2DLProfile().checkOntology(ontology).isInProfile());
        }
    }
}

// Grows many C4.5 trees in one JVM, with Weka's J48.
//
//   java Trees.java TABLE.arff < JOBS
//
// A job is two lines of row numbers: those to train on, and those to test on. For each job it
// prints the share of the test rows that the tree gets wrong.
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import weka.classifiers.Evaluation;
import weka.classifiers.trees.J48;
import weka.core.Instances;

public class Trees {
  public static void main(String[] arguments) throws Exception {
    Instances table = new Instances(new FileReader(arguments[0]));
    table.setClassIndex(table.numAttributes() - 1);
    BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in));
    for (String line = jobs.readLine(); line != null; line = jobs.readLine()) {
      Instances training = rowsOf(table, line);
      J48 tree = new J48();
      tree.buildClassifier(training);
      Evaluation evaluation = new Evaluation(training);
      evaluation.evaluateModel(tree, rowsOf(table, jobs.readLine()));
      System.out.println(evaluation.errorRate());
    }
  }

  static Instances rowsOf(Instances table, String numbers) {
    Instances rows = new Instances(table, 0);
    for (String number : numbers.split(" ")) rows.add(table.instance(Integer.parseInt(number)));
    return rows;
  }
}

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.*;
import org.apache.kafka.common.acl.*;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.quota.*;
import org.apache.kafka.common.resource.*;
import org.apache.kafka.common.serialization.*;

/** Kafka's own Java client, for tests: a line of JSON in, a line of JSON out. Bytes are in base64. */
public class Client {
  static final ObjectMapper JSON = new ObjectMapper();
  static String bootstrap;
  static Admin admin;

  public static void main(String[] args) throws Exception {
    bootstrap = args[0];
    admin = Admin.create(settings(null));
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      Object answer;
      try {
        answer = Collections.singletonMap("result", run(JSON.readTree(line)));
      } catch (Exception error) {
        answer = Map.of("error", error.toString());
      }
      System.out.write(JSON.writeValueAsBytes(answer));
      System.out.println();
    }
    System.exit(0);
  }

  static Map<String, String> texts(JsonNode object) {
    var texts = new HashMap<String, String>();
    if (object != null) object.properties().forEach(entry -> texts.put(entry.getKey(), entry.getValue().asText()));
    return texts;
  }

  static Map<String, Object> settings(JsonNode extra) {
    var settings = new HashMap<String, Object>(texts(extra));
    settings.put("bootstrap.servers", bootstrap);
    return settings;
  }

  static Object run(JsonNode request) throws Exception {
    String topic = request.path("topic").asText();
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    switch (request.get("action").asText()) {
      case "topics":
        return new TreeSet<>(admin.listTopics().names().get());
      case "read":
        return read(request);
      case "end":
        return end(topic, request.get("committed").asBoolean());
      case "produce":
        return produce(request);
      case "create":
        var wanted = new NewTopic(topic, request.get("partitions").asInt(), (short) 1);
        return admin.createTopics(List.of(wanted.configs(texts(request.get("settings"))))).all().get();
      case "delete":
        return admin.deleteTopics(List.of(topic)).all().get();
      case "describe":
        var values = new TreeMap<String, Object>();
        for (var entry : admin.describeConfigs(List.of(resource)).all().get().get(resource).entries())
          values.put(entry.name(), entry.value());
        values.put("partitions", admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic).partitions().size());
        return values;
      case "configure":
        var changes = new ArrayList<AlterConfigOp>();
        texts(request.get("settings"))
            .forEach((name, value) -> changes.add(new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET)));
        return admin.incrementalAlterConfigs(Map.of(resource, changes)).all().get();
      case "trim":
        var partition = new TopicPartition(topic, request.get("partition").asInt());
        return admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(request.get("offset").asLong()))).all().get();
      case "quota":
        var client = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, request.get("client").asText()));
        var rate = request.get("rate").isNull() ? null : Double.valueOf(request.get("rate").asDouble());
        var limit = new ClientQuotaAlteration.Op("consumer_byte_rate", rate);
        return admin.alterClientQuotas(List.of(new ClientQuotaAlteration(client, List.of(limit)))).all().get();
      case "allow":
        var type = ResourceType.fromString(request.get("type").asText());
        var pattern = new ResourcePattern(type, request.get("prefix").asText(), PatternType.PREFIXED);
        var operation = AclOperation.fromString(request.get("operation").asText());
        var entry = new AccessControlEntry("User:" + request.get("user").asText(), "*", operation, AclPermissionType.ALLOW);
        return admin.createAcls(List.of(new AclBinding(pattern, entry))).all().get();
      default:
        throw new IllegalArgumentException(request.toString());
    }
  }

  static long end(String topic, boolean committed) throws Exception {
    if (!admin.listTopics().names().get().contains(topic)) return 0;
    var wanted = new HashMap<TopicPartition, OffsetSpec>();
    for (var each : admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic).partitions())
      wanted.put(new TopicPartition(topic, each.partition()), OffsetSpec.latest());
    var level = new ListOffsetsOptions(committed ? IsolationLevel.READ_COMMITTED : IsolationLevel.READ_UNCOMMITTED);
    return admin.listOffsets(wanted, level).all().get().values().stream().mapToLong(each -> each.offset()).sum();
  }

  static List<Object> read(JsonNode request) {
    var settings = settings(request.get("settings"));
    settings.putIfAbsent("isolation.level", "read_committed");
    settings.put("allow.auto.create.topics", "false");
    settings.put("fetch.max.wait.ms", "10");
    var records = new ArrayList<Object>();
    try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      var partitions = new ArrayList<TopicPartition>();
      for (var info : consumer.partitionsFor(request.get("topic").asText()))
        partitions.add(new TopicPartition(info.topic(), info.partition()));
      if (partitions.isEmpty()) return records;
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      var ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        for (var record : consumer.poll(Duration.ofMillis(20))) {
          var headers = new LinkedHashMap<String, byte[]>();
          for (Header header : record.headers()) headers.put(header.key(), header.value());
          records.add(Arrays.asList(record.partition(), record.offset(), record.key(), record.value(), headers));
        }
      }
    }
    return records;
  }

  static List<Integer> produce(JsonNode request) throws Exception {
    var settings = settings(request.get("settings"));
    try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      var sent = new ArrayList<Future<RecordMetadata>>();
      for (var given : request.get("records")) {
        Integer partition = given.has("partition") ? given.get("partition").asInt() : null;
        var record = new ProducerRecord<>(
            request.get("topic").asText(), partition, given.get("key").binaryValue(), given.get("value").binaryValue());
        for (var header : given.get("headers").properties()) record.headers().add(header.getKey(), header.getValue().binaryValue());
        sent.add(producer.send(record));
      }
      var partitions = new ArrayList<Integer>();
      for (var each : sent) partitions.add(each.get().partition());
      return partitions;
    }
  }
}
